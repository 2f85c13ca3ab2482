package dev.fanoutbench.testbed.external;

import dev.fanoutbench.infra.network.RunNetwork;
import dev.fanoutbench.infra.process.CappedLog;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.testbed.fleet.RoomNodeProvider;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The base of the providers for external targets. Node logs are capped, with secrets masked. */
abstract class TargetNodeProvider implements RoomNodeProvider {
  final TargetSettings target;
  final ProcessWorkspace workspace;
  final RunNetwork network;
  private final Path logs;
  private final Map<String, CappedLog> logsByNode = new ConcurrentHashMap<>();

  TargetNodeProvider(
      TargetSettings target, ProcessWorkspace workspace, RunNetwork network, Path logs) {
    this.target = target;
    this.workspace = workspace;
    this.network = network;
    this.logs = logs;
  }

  /** Stops every node that the harness started, and restarts every existing one that it stopped. */
  abstract void tearDown() throws IOException;

  final CappedLog logOf(String node) throws IOException {
    CappedLog log = logsByNode.get(node);
    if (log == null) {
      log = new CappedLog(logs.resolve(node + ".log"), target.secrets());
      logsByNode.put(node, log);
    }
    return log;
  }

  @Override
  public final Duration maxDeliveryDelay(String room) {
    return target.quiet();
  }

  @Override
  public final Optional<String> streamOf(String room) {
    return target.streamOf().apply(room);
  }

  @Override
  public final synchronized void close() {
    try (Closeable last = this::closeLogs) {
      tearDown();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> fill(List<Template> command, Map<String, String> placeholders) {
    return command.stream().map(argument -> argument.fill(placeholders)).toList();
  }

  private void closeLogs() throws IOException {
    processes().forEach(ChildProcess::flushLog);
    for (CappedLog log : logsByNode.values()) {
      log.close();
    }
  }
}
