package dev.fanoutbench.testbed.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.infra.network.RunNetwork;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts the worker and producer JVMs. Each writes a line to its log when it is ready. */
public record JobProcessLauncher(
    ProcessWorkspace workspace, RunNetwork network, Path logs, JobSettings settings) {
  private static final int READY_WITHIN_BYTES = 64 << 10;

  /**
   * Job throughput depends on the work and the database, so a quick start matters more than the
   * optimising compiler.
   */
  private static final List<String> OPTIONS =
      List.of(
          "-XX:TieredStopAtLevel=1", "-Dio.netty.jfr.enabled=false", "-Dio.lettuce.core.jfr=false");

  /** A started process. Restarts share a log, and this one's output begins at {@code logStart}. */
  record Launch(ChildProcess process, long logStart) {
    boolean hasLogged(String text) {
      try (InputStream log = Files.newInputStream(process.log())) {
        log.skipNBytes(logStart);
        return new String(log.readNBytes(READY_WITHIN_BYTES), UTF_8).contains(text);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  Launch start(String name, Class<?> main, List<String> arguments, String redisUrl)
      throws IOException {
    List<String> command =
        new ArrayList<>(JvmCommand.of(main, settings.heapMegabytes(), workspace.folder()));
    command.addAll(1, OPTIONS);
    command.addAll(arguments);
    Path log = logs.resolve(name + ".log");
    long logStart = Files.exists(log) ? Files.size(log) : 0;
    return new Launch(
        workspace.start(
            name,
            workspace.cores().command(CpuAffinity.Role.NODE, command),
            Map.of("REDIS_URL", redisUrl),
            log),
        logStart);
  }
}
