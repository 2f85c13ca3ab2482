package dev.fanoutbench.impl.core;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.format.CloseCode;
import dev.fanoutbench.impl.format.OutboundFrame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One connection, from its handshake to its close. It is either in the one room of its URL, or it
 * joins and leaves rooms with commands. Belongs to its socket's loop.
 */
final class ClientSession implements ClientSocket.Listener, CommandQueue.Owner {
  private static final int MAX_CLOSE_REASON_CHARS = 120;
  private static final int MAX_ANSWERS_WHILE_SLOW = 2000;

  /** The buffer limit of a client that can resume. It is small, as Redis holds the backlog. */
  private static final int RESUMABLE_BUFFER_BYTES = 256 << 10;

  private final ClientSocket socket;
  private final @Nullable String onlyRoom;
  private final boolean acks;
  private final Rewind rewind;
  private final AccessCheck access;
  private final RoomRegistry rooms;
  private final ClientLimits limits;
  private final NodeMetrics metrics;
  private final WriteScheduler scheduler;

  /** Null for a client of one room, which writes each batch as it comes. */
  private final @Nullable Outbox outbox;

  private final Map<String, ClientSubscription> subscriptions = new HashMap<>(2);
  private final SlowClientDetector slowDetector;
  private final CommandQueue commands;
  private final CompletableFuture<Void> disconnected = new CompletableFuture<>();
  private @Nullable ReplaySlots replaySlots;
  private SocketLoop.@Nullable Timer pingTimer;
  private int answersWhileSlow;
  private boolean receivedSincePing = true;
  private boolean ended;

  ClientSession(
      ClientSocket socket,
      ConnectRequest request,
      AccessCheck access,
      RoomRegistry rooms,
      MessageSink sink,
      NodeContext context) {
    this.socket = socket;
    this.onlyRoom = request.room();
    this.acks = request.acks();
    this.rewind = request.rewind();
    this.access = access;
    this.rooms = rooms;
    this.limits = context.limits();
    this.metrics = context.metrics();
    this.scheduler = context.scheduler(socket.loop());
    this.outbox = onlyRoom == null ? new Outbox(socket, scheduler) : null;
    this.slowDetector = new SlowClientDetector(socket, context.laggingClients());
    this.commands = new CommandQueue(socket, sink, context, this);
  }

  void start(List<ClientCommand> joins) {
    if (onlyRoom == null) {
      schedulePing();
    }
    joins.forEach(join -> run(access.apply(join)));
  }

  SocketLoop loop() {
    return socket.loop();
  }

  CompletableFuture<Void> disconnected() {
    return disconnected;
  }

  /** Whether each frame to this client names its room. */
  boolean namesRooms() {
    return outbox != null;
  }

  Rewind rewind() {
    return rewind;
  }

  ReplaySlots replaySlots() {
    if (replaySlots == null) {
      replaySlots = new ReplaySlots(this::whenDrained);
    }
    return replaySlots;
  }

  /** Sends frames that are encoded as {@link #namesRooms} says. */
  void send(SharedFrames frames) {
    if (outbox == null) {
      frames.sendTo(socket);
    } else {
      outbox.add(frames);
    }
  }

  void send(String room, List<OutboundFrame> frames) {
    send(namesRooms() ? OutboundFrame.inRoom(frames, room) : frames);
  }

  void whenDrained(Runnable action) {
    flush();
    socket.whenDrained(action);
  }

  boolean isSlow(boolean canResume) {
    if (outbox != null && outbox.socketIsDrained()) {
      return false;
    }
    int limit = limits.clientBufferBytes();
    return slowDetector.exceeds(canResume ? Math.min(limit, RESUMABLE_BUFFER_BYTES) : limit);
  }

  /** Called when a subscription has been confirmed. */
  void joined() {
    if (pingTimer == null) {
      schedulePing();
    }
    // Not at once: a command that was waiting may change the partition that is admitting.
    loop().execute(commands::advance);
  }

  void joinFailed(ClientSubscription subscription, String reason) {
    refuse(
        new ClientCommand.Refused(
            ClientCommand.JOIN, subscription.room().name(), CloseCode.TRY_AGAIN, reason));
    unsubscribe(subscription);
    commands.advance();
  }

  CompletableFuture<Void> stopPublishing() {
    return commands.stop();
  }

  void closeAsSlow() {
    metrics.slowClients.increment();
    close(CloseCode.TRY_AGAIN, "too slow: the send buffer is full");
  }

  void close(int code, String reason) {
    if (!ended) {
      if (onlyRoom != null && isJoining(onlyRoom)) {
        commands.discardHeld();
      }
      end();
      String ascii = reason.replaceAll("[^ -~]", "?");
      socket.close(code, ascii.substring(0, Math.min(ascii.length(), MAX_CLOSE_REASON_CHARS)));
    }
  }

  @Override
  public void text(byte[] utf8) {
    receivedSincePing = true;
    metrics.framesReceived.increment();
    if (!ended) {
      ClientCommand command =
          onlyRoom == null ? ClientCommand.parse(utf8) : new ClientCommand.Publish(onlyRoom, utf8);
      commands.add(access.apply(command), utf8.length);
    }
  }

  @Override
  public void pong() {
    receivedSincePing = true;
  }

  @Override
  public void closed() {
    if (!ended) {
      end();
      // A client may publish and disconnect without waiting for `subscribed`.
      commands.advance();
    }
    disconnected.complete(null);
  }

  @Override
  public boolean isJoining(String room) {
    ClientSubscription subscription = subscriptions.get(room);
    return subscription != null && subscription.isJoining();
  }

  @Override
  public boolean wantsAcks() {
    return acks;
  }

  @Override
  public void run(ClientCommand command) {
    if (ended) {
      return;
    }
    if (command instanceof ClientCommand.Join join) {
      join(join);
    } else if (command instanceof ClientCommand.Leave leave) {
      leave(leave.room());
    } else {
      refuse((ClientCommand.Refused) command);
    }
  }

  @Override
  public @Nullable OutboundFrame answerTo(String room, MessageSink.@Nullable Failure failure) {
    if (failure == null) {
      return !acks ? null : namesRooms() ? OutboundFrame.ACK.inRoom(room) : OutboundFrame.ACK;
    }
    String reason = requireNonNull(failure.getMessage());
    return namesRooms()
        ? OutboundFrame.commandError(
                ClientCommand.PUBLISH, CloseCode.TRY_AGAIN, failure.mayHaveRun, reason)
            .inRoom(room)
        : OutboundFrame.error(failure.mayHaveRun, reason);
  }

  @Override
  public void answer(List<OutboundFrame> answers) {
    if (!ended && isSlow(false)) {
      closeAsSlow();
    } else {
      send(answers);
    }
  }

  @Override
  public void evicted() {
    close(CloseCode.TRY_AGAIN, ReceiveBudget.EXHAUSTED);
  }

  private void join(ClientCommand.Join join) {
    if (subscriptions.containsKey(join.room())) {
      refuse(ClientCommand.invalid(ClientCommand.JOIN, join.room(), "already in this room"));
    } else if (subscriptions.size() >= limits.roomsPerClient()) {
      refuse(
          ClientCommand.invalid(
              ClientCommand.JOIN,
              join.room(),
              "a client may be in at most " + limits.roomsPerClient() + " rooms"));
    } else {
      try {
        var subscription = new ClientSubscription(this, rooms.enter(join.room()), join.after());
        subscriptions.put(subscription.room().name(), subscription);
        subscription.join();
      } catch (RoomRegistry.Full full) {
        metrics.refusedClients.increment();
        refuse(
            new ClientCommand.Refused(
                ClientCommand.JOIN,
                join.room(),
                CloseCode.TRY_AGAIN,
                requireNonNull(full.getMessage())));
      }
    }
  }

  private void leave(String room) {
    ClientSubscription subscription = subscriptions.get(room);
    if (subscription == null) {
      refuse(ClientCommand.invalid(ClientCommand.LEAVE, room, "not in this room"));
    } else {
      unsubscribe(subscription);
      answerCommand(OutboundFrame.LEFT.inRoom(room));
    }
  }

  private void refuse(ClientCommand.Refused refused) {
    if (namesRooms()) {
      OutboundFrame error =
          OutboundFrame.commandError(refused.type(), refused.code(), false, refused.reason());
      answerCommand(refused.room() == null ? error : error.inRoom(refused.room()));
    } else if (ClientCommand.JOIN.equals(refused.type())) {
      close(refused.code(), refused.reason());
    } else {
      answer(List.of(OutboundFrame.error(false, refused.reason())));
    }
  }

  /**
   * A client whose buffer is full of messages may still leave its rooms, but not go on for ever.
   */
  private void answerCommand(OutboundFrame answer) {
    answersWhileSlow = isSlow(false) ? answersWhileSlow + 1 : 0;
    if (answersWhileSlow > MAX_ANSWERS_WHILE_SLOW) {
      closeAsSlow();
    } else {
      send(List.of(answer));
    }
  }

  private void unsubscribe(ClientSubscription subscription) {
    if (subscriptions.remove(subscription.room().name(), subscription)) {
      subscription.leave();
      rooms.leave(subscription.room());
    }
  }

  private void send(List<OutboundFrame> frames) {
    byte[] bytes = OutboundFrame.join(frames);
    if (bytes.length == 0 || ended) {
      return;
    }
    if (outbox == null || scheduler.isFull()) {
      flush();
      try (SocketLoop.Batch batch = loop().share(bytes)) {
        batch.sendTo(socket);
      }
    } else {
      SharedFrames own = new SharedFrames(loop(), bytes);
      outbox.add(own);
      scheduler.closeWhenWritten(own, () -> {});
    }
    metrics.countSent(frames, 1);
  }

  private void flush() {
    if (outbox != null) {
      outbox.flush();
    }
  }

  private void schedulePing() {
    pingTimer = loop().after(limits.pingInterval(), this::ping);
  }

  private void ping() {
    if (receivedSincePing || commands.isPaused()) {
      receivedSincePing = false;
      socket.ping();
      schedulePing();
    } else {
      metrics.deadClients.increment();
      close(CloseCode.UNANSWERED_PING, "no answer to a ping");
    }
  }

  private void end() {
    ended = true;
    if (pingTimer != null) {
      pingTimer.cancel();
    }
    flush();
    slowDetector.end();
    List.copyOf(subscriptions.values()).forEach(this::unsubscribe);
  }
}
