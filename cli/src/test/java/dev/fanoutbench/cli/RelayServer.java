package dev.fanoutbench.cli;

import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.java_websocket.WebSocket;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.server.WebSocketServer;

/**
 * A server of one room and one node, without Redis, that passes on whatever is sent to /publish.
 * Its arguments are the port, and for how many seconds after the first message it is slow.
 */
final class RelayServer extends WebSocketServer {
  private static final int WARM_DELAY_MS = 20;
  private static final int COLD_DELAY_MS = 80;

  private final Duration cold;
  private final ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
  private long warmAtNanos;
  private long lastDueNanos = System.nanoTime();
  private boolean used;

  private RelayServer(int port, Duration cold) {
    super(FreePorts.address(port), 1);
    this.cold = cold;
    setReuseAddr(true);
    setTcpNoDelay(true);
  }

  public static void main(String[] arguments) {
    System.out.println("REDIS_URL is " + System.getenv("REDIS_URL"));
    new RelayServer(
            Integer.parseInt(arguments[0]), Duration.ofSeconds(Integer.parseInt(arguments[1])))
        .run();
  }

  /** Returns a target file that starts this server, without the key {@code redis}. */
  static String targetFile(Path folder, int coldSeconds) throws IOException {
    List<String> command = new ArrayList<>(JvmCommand.of(RelayServer.class, 64, folder));
    command.addAll(List.of("{port}", Integer.toString(coldSeconds)));
    return """
        command: %s
        subscribe: ws://127.0.0.1:{port}/listen
        quiet: 300ms
        publish: {via: socket, to: "ws://127.0.0.1:{port}/publish", ack: accepted}
        """
        .formatted(ResultJson.MAPPER.writeValueAsString(command));
  }

  @Override
  public void onMessage(WebSocket socket, String text) {
    long nowNanos = System.nanoTime();
    if (!used) {
      used = true;
      warmAtNanos = nowNanos + cold.toNanos();
    }
    // A message never overtakes one that was delayed for longer.
    lastDueNanos =
        Math.max(
            lastDueNanos + 1_000_000,
            nowNanos + 1_000_000L * (nowNanos < warmAtNanos ? COLD_DELAY_MS : WARM_DELAY_MS));
    var unused =
        sender.schedule(
            () -> broadcast(text, listeners()),
            lastDueNanos - System.nanoTime(),
            TimeUnit.NANOSECONDS);
    socket.send("accepted");
  }

  @Override
  public void onOpen(WebSocket socket, ClientHandshake handshake) {}

  @Override
  public void onClose(WebSocket socket, int code, String reason, boolean remote) {}

  @Override
  public void onError(WebSocket socket, Exception failure) {
    System.err.println(failure);
  }

  @Override
  public void onStart() {}

  private List<WebSocket> listeners() {
    return getConnections().stream()
        .filter(socket -> "/listen".equals(socket.getResourceDescriptor()))
        .toList();
  }
}
