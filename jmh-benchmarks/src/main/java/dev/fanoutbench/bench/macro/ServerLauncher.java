package dev.fanoutbench.bench.macro;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.process.NodeCommand;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisBinaryResolver;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.redis.ServerSpec;
import dev.fanoutbench.infra.redis.StandaloneDeployment;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import javax.tools.ToolProvider;

/** Starts the servers under test, each with a Redis of its own. They all end when it closes. */
final class ServerLauncher implements AutoCloseable {
  static final int HEAP_MEGABYTES = 256;
  private static final String ALL_CORES = "@all-cores";
  private static final Duration STARTUP_DELAY = Duration.ofSeconds(1);

  final ProcessWorkspace workspace;
  private final Path redisProgram;

  ServerLauncher(CpuAffinity cores) throws IOException {
    workspace = new ProcessWorkspace(cores);
    redisProgram =
        RedisBinaryResolver.obtain(workspace, System.err::println)
            .orElseThrow(() -> new IOException("install redis-server or valkey-server"));
  }

  /** Pins the servers under test to one core, and Redis and the load to another. */
  static ServerLauncher onTwoCores() throws IOException, InterruptedException {
    List<Integer> available = List.copyOf(CpuAffinity.unpinned().available());
    if (available.size() < 2) {
      throw new IOException("this benchmark needs two cores");
    }
    int other = available.get(1);
    var cores =
        CpuAffinity.parse(
            List.of("node=" + available.get(0), "redis=" + other, "generator=" + other));
    cores.pinGenerator();
    return new ServerLauncher(cores);
  }

  StandaloneDeployment startRedis() throws IOException, InterruptedException {
    return StandaloneDeployment.start(serverSpec());
  }

  private ServerSpec serverSpec() throws IOException {
    return new ServerSpec(workspace, redisProgram, workspace.newFolder("redis"), Map.of());
  }

  /**
   * Starts {@code nchan}, {@code ws}, {@code relay}, {@code plain-broadcast}, or a node that is
   * named {@code STRATEGY} or {@code STRATEGY/SOCKETS}. With {@code @all-cores} after its name, it
   * may also use the cores of Redis and the load.
   */
  ServerProcess start(String name, List<String> flags) throws IOException, InterruptedException {
    return start(name, flags, HEAP_MEGABYTES);
  }

  ServerProcess start(String name, List<String> flags, int heapMegabytes)
      throws IOException, InterruptedException {
    Path folder = workspace.newFolder("server");
    StandaloneDeployment redis = startRedis();
    if (name.startsWith(Strategy.STREAMS_REPLICATED.toString())) {
      // The workspace ends the replica.
      var unused = RedisServer.startReplica("replica", serverSpec(), redis.server().address());
      redis.server().awaitReplicas(1);
    }
    int port = FreePorts.next();
    int adminPort = FreePorts.next();
    List<String> command = new ArrayList<>();
    String server = name.replace(ALL_CORES, "");
    switch (server) {
      case "nchan" -> {
        Path settings = copyResource("nchan.conf", folder);
        String text = Files.readString(settings).replace("{port}", "" + port);
        Files.writeString(settings, text.replace("{redis_url}", redis.url()));
        command.addAll(
            List.of("/usr/sbin/nginx", "-e", "stderr", "-p", "" + folder, "-c", "" + settings));
      }
      case "relay" -> command.addAll(List.of(CProgram.compile("relay", workspace), "" + port));
      case "ws" ->
          command.addAll(
              List.of(
                  "node",
                  "--max-old-space-size=" + heapMegabytes,
                  "" + copyResource("ws-server.cjs", folder),
                  "" + port,
                  "" + ProjectPaths.ROOT.resolve("examples/ws-ioredis/package.json")));
      case "plain-broadcast" -> {
        command.addAll(compilePlainBroadcast(folder));
        command.add("" + port);
      }
      default -> {
        command.addAll(JvmCommand.of(NodeCommand.class, heapMegabytes, folder));
        command.addAll(1, JvmCommand.NODE_OPTIONS);
        command.addAll(List.of("--port", "" + port, "--admin-port", "" + adminPort, "--strategy"));
        command.addAll(List.of(server.replace("/", " --sockets ").split(" ", -1)));
      }
    }
    command.addAll(flags);
    ChildProcess process =
        workspace.start(
            name,
            coresOf(name).command(CpuAffinity.Role.NODE, command),
            Map.of("REDIS_URL", redis.url()),
            folder.resolve("log"));
    process.awaitReady(() -> FreePorts.accepts(port));
    // Nchan listens at once, but answers 503 until it has reached Redis.
    Thread.sleep(STARTUP_DELAY.toMillis());
    return new ServerProcess(name, port, adminPort, process, redis);
  }

  private CpuAffinity coresOf(String name) {
    NavigableSet<Integer> all = workspace.cores().available();
    return name.endsWith(ALL_CORES)
        ? new CpuAffinity(Map.of(CpuAffinity.Role.NODE, all), all)
        : workspace.cores();
  }

  /** Returns the command that runs it, with the JVM options of a node. */
  private static List<String> compilePlainBroadcast(Path folder) throws IOException {
    String source = copyResource("PlainBroadcastServer.java", folder).toString();
    String classPath = folder + File.pathSeparator + JvmCommand.ownClassPath();
    if (ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-proc:none", "-cp", classPath, source)
        != 0) {
      throw new IOException("cannot compile " + source);
    }
    var java = new ArrayList<>(JvmCommand.of(classPath, NodeCommand.class, HEAP_MEGABYTES, folder));
    java.set(java.size() - 1, "PlainBroadcastServer");
    java.addAll(1, JvmCommand.NODE_OPTIONS);
    return java;
  }

  static Path copyResource(String name, Path folder) throws IOException {
    try (InputStream text = requireNonNull(ServerLauncher.class.getResourceAsStream(name))) {
      return Files.write(folder.resolve(name), text.readAllBytes());
    }
  }

  @Override
  public void close() {
    workspace.close();
  }
}
