package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.impl.process.NodeCommand;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.infra.process.Executables;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.ProcessWorkspace;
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
 * Starts node processes. A restart must be quick, or it would take most of a short run and much of
 * a small machine, so nodes share an archive of loaded classes where there is a folder to keep one.
 */
record NodeLauncher(ProgramBuild build, ProcessWorkspace workspace, Path logs) {

  private static final Duration VISIT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration ARCHIVE_TIMEOUT = Duration.ofSeconds(60);

  /**
   * Flight Recorder's events add a third to the start. A run's load is never refused as too many. A
   * sweep would reach rooms that are not the run's own, on a Redis given by URL.
   */
  private static final List<String> OPTIONS =
      List.of(
          "-Dio.netty.jfr.enabled=false",
          "-Dio.lettuce.core.jfr=false",
          "-Dfanoutbench.no-sweep=true",
          "-Dfanoutbench.max-clients=1000000000",
          "-Dfanoutbench.max-rooms=1000000000");

  /** Makes the archive, if it is missing, from a node that serves one client. */
  void prepare(NodeSettings settings, String redisUrl) throws IOException, InterruptedException {
    Optional<Path> missing = archive(settings).filter(Files::notExists);
    if (missing.isPresent()) {
      Path draft = workspace.folder().resolve(missing.get().getFileName());
      int port = FreePorts.free();
      ChildProcess node =
          start(
              "rehearsal",
              List.of("-XX:ArchiveClassesAtExit=" + draft),
              settings.keyless(),
              port,
              redisUrl);
      node.awaitReady(() -> FreePorts.accepts(port));
      visit(port);
      if (node.terminate(ARCHIVE_TIMEOUT).isPresent() && Files.exists(draft)) {
        // Another harness may be reading the folder, so the archive appears there all at once.
        Path near = Files.move(draft, missing.get().resolveSibling(node.pid() + ".draft"));
        Files.move(near, missing.get(), StandardCopyOption.ATOMIC_MOVE);
        Files.delete(logs.resolve("rehearsal.log"));
      }
      node.kill();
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
            Executables.java(
                build.classPath(),
                NodeCommand.class,
                settings.heapMegabytes(),
                workspace.folder()));
    command.addAll(1, Stream.concat(OPTIONS.stream(), options.stream()).toList());
    command.addAll(List.of("--port=" + port, "--node-id=" + name));
    command.addAll(settings.flags());
    return workspace.start(
        name,
        workspace.cores().command(CpuAffinity.Role.NODE, command),
        Map.of("REDIS_URL", redisUrl),
        logs.resolve(name + ".log"));
  }

  /** Joins a room and hears a message, so that the classes for both are loaded. */
  private static void visit(int port) {
    CompletableFuture<Boolean> heard = new CompletableFuture<>();
    var listener =
        new WebSocket.Listener() {
          @Override
          public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
            socket.request(1);
            if (text.toString().contains("echo")) {
              heard.complete(true);
            }
            return heard.isDone() ? heard : socket.sendText("echo", true);
          }
        };
    URI room = URI.create("ws://127.0.0.1:" + port + "/rooms/" + UUID.randomUUID());
    var unused = HttpClient.newHttpClient().newWebSocketBuilder().buildAsync(room, listener);
    Threads.await(heard, VISIT_TIMEOUT);
  }

  private Optional<Path> archive(NodeSettings settings) {
    String name =
        String.join(
            "-",
            "node",
            Runtime.version().toString(),
            settings.driver().toString(),
            settings.sockets() + ".jsa");
    return build.archives().filter(Files::isWritable).map(folder -> folder.resolve(name));
  }
}
