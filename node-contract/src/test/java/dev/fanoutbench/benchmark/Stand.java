package dev.fanoutbench.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.impl.process.NodeCommand;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.process.Cores;
import dev.fanoutbench.testbed.process.Ports;
import dev.fanoutbench.testbed.process.Programs;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.redis.RedisBinary;
import dev.fanoutbench.testbed.redis.ServerSpec;
import dev.fanoutbench.testbed.redis.Standalone;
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
  record Server(String name, int port, Child process, Standalone redis) {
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

  final Workspace workspace;
  private final Path redisProgram;

  Stand() throws IOException, InterruptedException {
    List<Integer> available = List.copyOf(Cores.unpinned().available());
    if (available.size() < 2) {
      throw new IOException("this benchmark needs two cores");
    }
    Cores cores =
        Cores.parse(
            List.of(
                "node=" + available.get(0),
                "redis=" + available.get(1),
                "generator=" + available.get(1)));
    cores.pinGenerator();
    workspace = new Workspace(cores);
    redisProgram =
        RedisBinary.obtain(workspace, System.err::println)
            .orElseThrow(() -> new IOException("install redis-server or valkey-server"));
  }

  /** {@code nchan}, {@code plain-broadcast}, a strategy, or one followed by {@code /SOCKETS}. */
  Server start(String name) throws IOException, InterruptedException {
    Path folder = workspace.newFolder("server");
    Standalone redis = Standalone.start(new ServerSpec(workspace, redisProgram, folder, Map.of()));
    int port = Ports.free();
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
        command.addAll(Programs.java(PlainBroadcast.class, HEAP_MEGABYTES, folder));
        command.add("" + port);
      }
      default -> {
        command.addAll(Programs.java(NodeCommand.class, HEAP_MEGABYTES, folder));
        command.addAll(
            List.of(
                ("--port " + port + " --strategy " + name.replace("/", " --sockets "))
                    .split(" ", -1)));
      }
    }
    Child process =
        workspace.start(
            name,
            workspace.cores().command(Cores.Party.NODE, command),
            Map.of("REDIS_URL", redis.url()),
            folder.resolve("log"));
    process.awaitReady(() -> Ports.accepts(port));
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
