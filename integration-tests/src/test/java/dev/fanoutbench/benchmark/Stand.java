package dev.fanoutbench.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.impl.process.NodeCommand;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.infra.process.Executables;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisBinary;
import dev.fanoutbench.infra.redis.ServerSpec;
import dev.fanoutbench.infra.redis.StandaloneDeployment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A machine of two cores or more, split in two: the first core for the servers under test, which
 * take turns, and the second for Redis and whatever measures.
 */
final class Stand implements AutoCloseable {
  private static final int HEAP_MEGABYTES = 256;
  private static final Duration SETTLING = Duration.ofSeconds(1);
  private static final Duration IDLE_SPELL = Duration.ofMillis(200);
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(60);

  /** A server under test, which runs until the stand closes. */
  record Server(String name, int port, ChildProcess process, StandaloneDeployment redis) {
    /** An overloaded server works off its backlog, and would bend the next measurement. */
    void awaitIdle() throws InterruptedException, IOException {
      for (long waited = 0; waited < IDLE_TIMEOUT.toMillis(); waited += IDLE_SPELL.toMillis()) {
        Duration before = cpuTime();
        Thread.sleep(IDLE_SPELL.toMillis());
        if (cpuTime().minus(before).compareTo(IDLE_SPELL.dividedBy(5)) < 0) {
          return;
        }
      }
      throw new IOException(name + " did not come to rest");
    }

    private Duration cpuTime() throws IOException {
      return process
          .cpuTime()
          .orElseThrow(() -> new IOException(process.unaskedEnd().orElse(name + " has ended")));
    }
  }

  final ProcessWorkspace workspace;
  private final Path redisProgram;

  Stand() throws IOException, InterruptedException {
    List<Integer> available = List.copyOf(CpuAffinity.unpinned().available());
    if (available.size() < 2) {
      throw new IOException("this benchmark needs two cores");
    }
    CpuAffinity cores =
        CpuAffinity.parse(
            List.of(
                "node=" + available.get(0),
                "redis=" + available.get(1),
                "generator=" + available.get(1)));
    cores.pinGenerator();
    workspace = new ProcessWorkspace(cores);
    redisProgram =
        RedisBinary.obtain(workspace, System.err::println)
            .orElseThrow(() -> new IOException("install redis-server or valkey-server"));
  }

  /** {@code nchan}, {@code plain-broadcast}, a strategy, or one followed by {@code /SOCKETS}. */
  Server start(String name) throws IOException, InterruptedException {
    Path folder = workspace.newFolder("server");
    StandaloneDeployment redis =
        StandaloneDeployment.start(new ServerSpec(workspace, redisProgram, folder, Map.of()));
    int port = FreePorts.free();
    List<String> command = new ArrayList<>();
    switch (name) {
      case "nchan" -> {
        Path settings =
            Files.writeString(
                folder.resolve("nchan.conf"),
                resource("nchan.conf")
                    .replace("{port}", "" + port)
                    .replace("{redis_url}", redis.url()));
        command.addAll(
            List.of(
                "/usr/sbin/nginx",
                "-e",
                "stderr",
                "-p",
                folder.toString(),
                "-c",
                settings.toString()));
      }
      case "plain-broadcast" -> {
        command.addAll(Executables.java(PlainBroadcast.class, HEAP_MEGABYTES, folder));
        command.add("" + port);
      }
      default -> {
        command.addAll(Executables.java(NodeCommand.class, HEAP_MEGABYTES, folder));
        command.addAll(
            List.of(
                ("--port " + port + " --strategy " + name.replace("/", " --sockets "))
                    .split(" ", -1)));
      }
    }
    ChildProcess process =
        workspace.start(
            name,
            workspace.cores().command(CpuAffinity.Role.NODE, command),
            Map.of("REDIS_URL", redis.url()),
            folder.resolve("log"));
    process.awaitReady(() -> FreePorts.accepts(port));
    // Nchan listens at once, but answers 503 until it has reached Redis.
    Thread.sleep(SETTLING.toMillis());
    return new Server(name, port, process, redis);
  }

  static String resource(String name) throws IOException {
    try (InputStream text = Stand.class.getResourceAsStream(name)) {
      return new String(text.readAllBytes(), UTF_8);
    }
  }

  @Override
  public void close() {
    workspace.close();
  }
}
