package dev.fanoutbench.impl.node;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One connection to one room, from its handshake to its close. Belongs to its socket's loop. */
final class Client implements Socket.Listener {
  private static final Duration SUBSCRIBE_TIMEOUT = Duration.ofSeconds(10);
  private static final int MAX_CLOSE_REASON_CHARS = 120;

  /** A client that can catch up from Redis later needs little buffer now. */
  private static final int RESUMABLE_BUFFER_BYTES = 256 << 10;

  private final Socket socket;
  private final Request request;
  private final Rooms rooms;
  private final Limits limits;
  private final Metrics metrics;
  private final Room room;
  private final Lane lane;
  private final Lag lag;
  private final Publishes publishes;
  private final CompletableFuture<Void> disconnected = new CompletableFuture<>();

  private Loop.Timer timer;
  private boolean heardFrom = true;
  private boolean left;

  Client(Socket socket, Request request, Room room, Rooms rooms, Sink sink, Shared shared) {
    this.socket = socket;
    this.request = request;
    this.rooms = rooms;
    this.limits = shared.limits();
    this.metrics = shared.metrics();
    this.room = room;
    this.lane = room.lane(socket.loop());
    this.lag = new Lag(socket, shared.laggingClients());
    this.publishes =
        new Publishes(
            socket,
            request,
            sink,
            shared,
            this::answer,
            () -> close(CloseCode.TRY_AGAIN, ReceiveBudget.EXHAUSTED));
    this.timer =
        socket.loop().after(SUBSCRIBE_TIMEOUT, () -> close(CloseCode.TRY_AGAIN, room.trouble()));
  }

  void join() {
    lane.join(this);
  }

  Loop loop() {
    return socket.loop();
  }

  @Nullable String after() {
    return request.after();
  }

  CompletableFuture<Void> disconnected() {
    return disconnected;
  }

  void subscribed(@Nullable String cursor) {
    send(List.of(Frame.subscribed(cursor)));
    timer.cancel();
    timer = loop().after(limits.pingInterval(), this::ping);
    publishes.start();
  }

  void send(Loop.Batch batch) {
    batch.sendTo(socket);
  }

  void send(List<Frame> frames) {
    byte[] bytes = Frame.join(frames);
    if (bytes.length > 0 && !left) {
      try (Loop.Batch batch = loop().share(bytes)) {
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
    return lag.exceeds(canResume ? Math.min(limit, RESUMABLE_BUFFER_BYTES) : limit);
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
    heardFrom = true;
    metrics.framesReceived.increment();
    if (!left) {
      publishes.add(utf8);
    }
  }

  @Override
  public void pong() {
    heardFrom = true;
  }

  @Override
  public void closed() {
    if (!left) {
      leave();
      // A client may send and hang up without waiting for `subscribed`.
      publishes.start();
    }
    disconnected.complete(null);
  }

  private void answer(List<Frame> answers) {
    if (!left && !answers.isEmpty() && isSlow(false)) {
      closeAsSlow();
    } else {
      send(answers);
    }
  }

  private void ping() {
    if (heardFrom || publishes.isPaused()) {
      heardFrom = false;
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
    lag.end();
    lane.leave(this);
    rooms.leave(room);
  }
}
