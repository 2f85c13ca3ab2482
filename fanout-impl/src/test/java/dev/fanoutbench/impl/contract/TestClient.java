package dev.fanoutbench.impl.contract;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fanoutbench.infra.testing.TestWaits;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.java_websocket.client.WebSocketClient;
import org.java_websocket.handshake.ServerHandshake;

/** A client that shares no code with the node. One test thread takes its frames, in order. */
public final class TestClient implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String CLOSED = "";

  private final BlockingQueue<String> frames = new LinkedBlockingQueue<>();
  private final CompletableFuture<Integer> closeCode = new CompletableFuture<>();
  private final WebSocketClient socket;
  private volatile String closeReason;
  private String cursor;

  TestClient(int port, String target) throws InterruptedException {
    socket =
        new WebSocketClient(URI.create("ws://127.0.0.1:" + port + target)) {
          @Override
          public void onOpen(ServerHandshake handshake) {}

          @Override
          public void onMessage(String frame) {
            frames.add(frame);
          }

          @Override
          public void onClose(int code, String reason, boolean remote) {
            closeReason = reason;
            closeCode.complete(code);
            frames.add(CLOSED);
          }

          @Override
          public void onError(Exception error) {}
        };
    socket.setDaemon(true);
    socket.setTcpNoDelay(true);
    socket.setConnectionLostTimeout(0);
    socket.connectBlocking(TestWaits.TIMEOUT.toSeconds(), SECONDS);
  }

  /** Returns a message's text without padding, or a summary such as {@code <gap trimmed>}. */
  static String describe(String frame) throws IOException {
    JsonNode json = JSON.readTree(frame);
    String type = json.get("type").asText();
    return switch (type) {
      case "message" -> json.get("data").asText().stripTrailing();
      case "gap" -> "<gap " + json.get("reason").asText() + ">";
      case "error" -> "<error " + json.get("outcome").asText() + ">";
      default -> "<" + type + ">";
    };
  }

  public void send(String text) {
    socket.send(text);
  }

  public void send(List<String> texts) {
    texts.forEach(socket::send);
  }

  /** Sends JSON that is written with single quotes. */
  void command(String json) {
    send(json.replace('\'', '"'));
  }

  /** Returns the next frame's room, without a prefix, and then what {@link #next} returns. */
  String nextInRoom(String prefix) throws IOException, InterruptedException {
    String frame = nextFrame();
    return JSON.readTree(frame).path("room").asText().replace(prefix, "") + " " + describe(frame);
  }

  void sendBinary(byte[] bytes) {
    socket.send(bytes);
  }

  /** Returns the JSON of the next frame, exactly as received. */
  String nextFrame() throws IOException, InterruptedException {
    String frame = frames.poll(TestWaits.TIMEOUT.toSeconds(), SECONDS);
    assertThat(frame).as("a frame after cursor %s", cursor).isNotNull();
    assertThat(frame).as("closed: %s %s", closeCode.getNow(0), closeReason).isNotEqualTo(CLOSED);
    JsonNode json = JSON.readTree(frame);
    cursor = json.path("id").asText(json.path("cursor").asText(cursor));
    return frame;
  }

  JsonNode nextJson() throws IOException, InterruptedException {
    return JSON.readTree(nextFrame());
  }

  public String next() throws IOException, InterruptedException {
    return describe(nextFrame());
  }

  public List<String> take(int count) throws IOException, InterruptedException {
    List<String> taken = new ArrayList<>();
    while (taken.size() < count) {
      taken.add(next());
    }
    return taken;
  }

  /** Returns all frames up to and including {@code last}, so that an extra frame shows. */
  public List<String> takeThrough(String last) throws IOException, InterruptedException {
    List<String> taken = new ArrayList<>(List.of(next()));
    while (!taken.get(taken.size() - 1).equals(last)) {
      taken.add(next());
    }
    return taken;
  }

  /** The frames that have arrived so far. */
  public List<String> takeArrived() throws IOException, InterruptedException {
    return take((int) frames.stream().filter(frame -> !frame.equals(CLOSED)).count());
  }

  /** Whether no frame waits to be taken. */
  boolean isQuiet() {
    return frames.isEmpty();
  }

  /** Returns the cursor to resume from, according to the frames taken so far. */
  public String cursor() {
    return cursor;
  }

  int awaitCloseCode() throws Exception {
    return closeCode.get(TestWaits.TIMEOUT.toSeconds(), SECONDS);
  }

  String closeReason() {
    return closeReason;
  }

  @Override
  public void close() {
    socket.close();
  }
}
