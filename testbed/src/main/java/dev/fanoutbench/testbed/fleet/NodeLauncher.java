package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.impl.process.NodeCommand;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.driver.RedisDriver;
import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/**
 * Starts node processes. A slow restart would take most of a short run and much of a small
 * machine's CPU, so nodes share a class-data archive if there is a folder to keep one in.
 */
record NodeLauncher(ProgramBuild build, ProcessWorkspace workspace, Path logs) {

  private static final Duration WARM_UP_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration ARCHIVE_TIMEOUT = Duration.ofSeconds(60);

  /**
   * Turns off the sweep, which would touch other rooms on a Redis given by URL. Raises the limits
   * so that they never refuse a run's load.
   */
  private static final List<String> OPTIONS =
      List.of(
          "-Dfanoutbench.no-sweep=true",
          "-Dfanoutbench.max-clients=1000000000",
          "-Dfanoutbench.max-rooms=1000000000",
          "-Dfanoutbench.max-rooms-per-client=1000000");

  /**
   * Creates the class-data archive, if it is missing, by running a node that serves two clients.
   */
  void prepare(NodeSettings settings, String redisUrl) throws IOException, InterruptedException {
    Optional<Path> missing = archive(settings).filter(Files::notExists);
    if (missing.isPresent()) {
      Path draft = workspace.folder().resolve(missing.get().getFileName());
      int port = FreePorts.next();
      ChildProcess node =
          start(
              "rehearsal", List.of("-XX:ArchiveClassesAtExit=" + draft), settings, port, redisUrl);
      node.awaitReady(() -> FreePorts.accepts(port));
      String room = "rehearsal-" + UUID.randomUUID();
      echo(port, room);
      echo(port, room + "?after=0-1");
      if (node.terminate(ARCHIVE_TIMEOUT).isPresent() && Files.exists(draft)) {
        // Another harness may be reading the folder, so the archive must appear atomically.
        Path staged = Files.move(draft, missing.get().resolveSibling(node.pid() + ".draft"));
        Files.move(staged, missing.get(), StandardCopyOption.ATOMIC_MOVE);
        Files.delete(logs.resolve("rehearsal.log"));
      }
      node.kill();
      if (settings.strategyFor(room).usesStream()) {
        String key = RoomKeys.room(room);
        try (RedisClient redis = RedisDriver.JEDIS.connect(redisUrl);
            RoutingSession session = redis.session()) {
          session.call(Command.on(key, "DEL", key)).check();
        }
      }
    }
  }

  ChildProcess start(String name, NodeSettings settings, int port, String redisUrl)
      throws IOException {
    List<String> sharing =
        archive(settings)
            .filter(Files::exists)
            .map(file -> "-XX:SharedArchiveFile=" + file)
            .stream()
            .toList();
    return start(name, sharing, settings, port, redisUrl);
  }

  private ChildProcess start(
      String name, List<String> options, NodeSettings settings, int port, String redisUrl)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            JvmCommand.of(
                build.classPath(),
                NodeCommand.class,
                settings.heapMegabytes(),
                workspace.folder()));
    command.addAll(1, Stream.concat(OPTIONS.stream(), options.stream()).toList());
    command.addAll(1, JvmCommand.NODE_OPTIONS);
    command.addAll(List.of("--port=" + port, "--node-id=" + name));
    command.addAll(settings.flags());
    return workspace.start(
        name,
        workspace.cores().command(CpuAffinity.Role.NODE, command),
        Map.of("REDIS_URL", redisUrl),
        logs.resolve(name + ".log"));
  }

  /** Joins a room and receives a message, so that the node loads the classes for both. */
  private static void echo(int port, String target) {
    CompletableFuture<Boolean> received = new CompletableFuture<>();
    var listener =
        new WebSocket.Listener() {
          @Override
          public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
            socket.request(1);
            if (text.toString().contains("echo")) {
              received.complete(true);
            }
            return received.isDone() ? received : socket.sendText("echo", true);
          }
        };
    URI room = URI.create("ws://127.0.0.1:" + port + "/rooms/" + target);
    var socket = HttpClient.newHttpClient().newWebSocketBuilder().buildAsync(room, listener);
    Threads.await(received, WARM_UP_TIMEOUT);
    var unused = socket.thenAccept(WebSocket::abort);
  }

  private Optional<Path> archive(NodeSettings settings) {
    String name =
        String.join(
            "-",
            "node",
            Runtime.version().toString(),
            settings.strategy().toString(),
            settings.driver().toString(),
            settings.sockets() + ".jsa");
    return build.archives().filter(Files::isWritable).map(folder -> folder.resolve(name));
  }
}
