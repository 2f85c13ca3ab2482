package dev.fanoutbench.testbed.targets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.testbed.fleet.RoomHosting;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.protocol.Secrets;
import dev.fanoutbench.testbed.protocol.Template;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** What both kinds of target have in common. Closing it takes the secrets out of the logs. */
abstract class TargetHosting implements RoomHosting {
  final Target target;
  final Workspace workspace;
  final Network network;
  private final Path logs;
  private final Set<Path> written = new CopyOnWriteArraySet<>();

  TargetHosting(Target target, Workspace workspace, Network network, Path logs) {
    this.target = target;
    this.workspace = workspace;
    this.network = network;
    this.logs = logs;
  }

  /** Leaves nothing running that the harness started, and nothing stopped that it stopped. */
  abstract void end() throws IOException;

  final Path logOf(String node) {
    Path log = logs.resolve(node + ".log");
    written.add(log);
    return log;
  }

  @Override
  public final Duration longestSilence(String room) {
    return target.quiet();
  }

  @Override
  public final Optional<String> streamOf(String room) {
    return target.publishing().streamOf(room);
  }

  @Override
  public final synchronized void close() {
    try (Closeable last = this::hideSecrets) {
      end();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  final Secrets secrets() {
    return target.secrets(network.directRedisUrl());
  }

  static List<String> fill(List<Template> command, Map<String, String> words) {
    return command.stream().map(word -> word.fill(words)).toList();
  }

  private void hideSecrets() throws IOException {
    Secrets secrets = secrets();
    for (Path log : secrets.values().isEmpty() ? Set.<Path>of() : written) {
      Path clean = log.resolveSibling(log.getFileName() + ".clean");
      try (var in = new BufferedReader(new InputStreamReader(Files.newInputStream(log), UTF_8));
          var out = Files.newBufferedWriter(clean)) {
        for (String line; (line = in.readLine()) != null; ) {
          out.append(secrets.hide(line)).append('\n');
        }
      }
      Files.move(clean, log, StandardCopyOption.REPLACE_EXISTING);
    }
  }
}
