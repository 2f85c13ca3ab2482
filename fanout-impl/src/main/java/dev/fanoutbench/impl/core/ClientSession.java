package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.CloseCode;
import dev.fanoutbench.impl.format.OutboundFrame;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One connection to one room, from its handshake to its close. Belongs to its socket's loop. */
final class ClientSession implements ClientSocket.Listener {
  private static final Duration SUBSCRIBE_TIMEOUT = Duration.ofSeconds(10);
  private static final int MAX_CLOSE_REASON_CHARS = 120;

  /** The buffer limit of a client that can resume. It is small, as Redis holds the backlog. */
  private static final int RESUMABLE_BUFFER_BYTES = 256 << 10;

  private final ClientSocket socket;
  private final JoinRequest request;
  private final RoomRegistry rooms;
  private final ClientLimits limits;
  private final NodeMetrics metrics;
  private final Room room;
  private final RoomPartition partition;
  private final SlowClientDetector slowDetector;
  private final PendingPublishes publishes;
  private final CompletableFuture<Void> disconnected = new CompletableFuture<>();

  private SocketLoop.Timer timer;
  private boolean receivedSincePing = true;
  private boolean left;

  ClientSession(
      ClientSocket socket,
      JoinRequest request,
      Room room,
      RoomRegistry rooms,
      MessageSink sink,
      NodeContext context) {
    this.socket = socket;
    this.request = request;
    this.rooms = rooms;
    this.limits = context.limits();
    this.metrics = context.metrics();
    this.room = room;
    this.partition = room.partition(socket.loop());
    this.slowDetector = new SlowClientDetector(socket, context.laggingClients());
    this.publishes =
        new PendingPublishes(
            socket,
            request,
            sink,
            context,
            this::answer,
            () -> close(CloseCode.TRY_AGAIN, ReceiveBudget.EXHAUSTED));
    this.timer =
        socket
            .loop()
            .after(SUBSCRIBE_TIMEOUT, () -> close(CloseCode.TRY_AGAIN, room.unavailableReason()));
  }

  void join() {
    partition.join(this);
  }

  SocketLoop loop() {
    return socket.loop();
  }

  @Nullable String after() {
    return request.after();
  }

  CompletableFuture<Void> disconnected() {
    return disconnected;
  }

  void subscribed(@Nullable String cursor) {
    send(List.of(OutboundFrame.subscribed(cursor)));
    timer.cancel();
    timer = loop().after(limits.pingInterval(), this::ping);
    publishes.start();
  }

  void send(SocketLoop.Batch batch) {
    batch.sendTo(socket);
  }

  void send(List<OutboundFrame> frames) {
    byte[] bytes = OutboundFrame.join(frames);
    if (bytes.length > 0 && !left) {
      try (SocketLoop.Batch batch = loop().share(bytes)) {
        send(batch);
      }
      metrics.countSent(frames, 1);
    }
  }

  void whenDrained(Runnable action) {
    socket.whenDrained(action);
  }

  boolean isSlow(boolean canResume) {
    int limit = limits.clientBufferBytes();
    return slowDetector.exceeds(canResume ? Math.min(limit, RESUMABLE_BUFFER_BYTES) : limit);
  }

  CompletableFuture<Void> stopPublishing() {
    return publishes.stop();
  }

  void closeAsSlow() {
    metrics.slowClients.increment();
    close(CloseCode.TRY_AGAIN, "too slow: the send buffer is full");
  }

  void close(int code, String reason) {
    if (!left) {
      leave();
      publishes.discardUnlessStarted();
      String ascii = reason.replaceAll("[^ -~]", "?");
      socket.close(code, ascii.substring(0, Math.min(ascii.length(), MAX_CLOSE_REASON_CHARS)));
    }
  }

  @Override
  public void text(byte[] utf8) {
    receivedSincePing = true;
    metrics.framesReceived.increment();
    if (!left) {
      publishes.add(utf8);
    }
  }

  @Override
  public void pong() {
    receivedSincePing = true;
  }

  @Override
  public void closed() {
    if (!left) {
      leave();
      // A client may publish and disconnect without waiting for `subscribed`.
      publishes.start();
    }
    disconnected.complete(null);
  }

  private void answer(List<OutboundFrame> answers) {
    if (!left && !answers.isEmpty() && isSlow(false)) {
      closeAsSlow();
    } else {
      send(answers);
    }
  }

  private void ping() {
    if (receivedSincePing || publishes.isPaused()) {
      receivedSincePing = false;
      socket.ping();
      timer = loop().after(limits.pingInterval(), this::ping);
    } else {
      metrics.deadClients.increment();
      close(CloseCode.UNANSWERED_PING, "no answer to a ping");
    }
  }

  private void leave() {
    left = true;
    timer.cancel();
    slowDetector.end();
    partition.leave(this);
    rooms.leave(room);
  }
}
