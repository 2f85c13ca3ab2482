package dev.fanoutbench.testbed.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.impl.support.Units;
import dev.fanoutbench.testbed.Step;
import dev.fanoutbench.testbed.ledger.CloseReason;
import dev.fanoutbench.testbed.protocol.Party;
import dev.fanoutbench.testbed.protocol.Protocol;
import dev.fanoutbench.testbed.protocol.Template;
import dev.fanoutbench.testbed.protocol.Words;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Somebody in a room, who calls a live node again whenever the connection drops. Belongs to its
 * loop's thread.
 */
abstract class Caller implements WebSocket.Listener, Party {
  private static final Duration SUBSCRIBE_TIMEOUT = Duration.ofSeconds(10);

  final ClientLoop loop;
  final Venue venue;
  final int room;
  final Transcript transcript;
  private final SplittableRandom random;
  private final Protocol.Conversation conversation;
  private @Nullable WebSocket socket;
  private @Nullable Endpoint node;
  private Future<?> timer = CompletableFuture.completedFuture(0);
  private Step step = Step.CONNECT;
  private boolean subscribed;
  private long calledNanos;
  private int failures;
  private int absences;
  private String lastFailure = "no answer yet";

  Caller(ClientLoop loop, Venue venue, int room, SplittableRandom random, long traceBytes) {
    this.loop = loop;
    this.venue = venue;
    this.room = room;
    this.random = random;
    this.transcript = new Transcript(venue.clock(), traceBytes);
    this.conversation = venue.wire().protocol().converse(this);
  }

  abstract Call callTo(Endpoint node, Map<String, String> query);

  abstract void onJoined(Endpoint node, @Nullable String cursor);

  /** A subscribed connection has ended, {@code ageNanos} after the call that opened it. */
  abstract void onLeft(Endpoint node, CloseReason reason, long ageNanos);

  /** A call has failed before it was subscribed, {@code ageNanos} after it began. */
  abstract void onRefused(Endpoint node, CloseReason reason, long ageNanos);

  /** Makes the first call, to the live node whose turn it is. */
  final void join(int turn, long afterNanos) {
    timer = loop.after(afterNanos, () -> call(nodes -> turn % nodes));
  }

  /** Hangs up, and stays away until {@link #comeBack} has been called as often as this. */
  final void leave() {
    absences++;
    timer.cancel(false);
    close(CloseReason.LEFT);
  }

  final void comeBack() {
    if (--absences == 0 && socket == null) {
      call(random::nextInt);
    }
  }

  final String roomName() {
    return venue.rooms().get(room);
  }

  final boolean isSubscribed() {
    return subscribed;
  }

  /** The connection, once it is subscribed. */
  final @Nullable WebSocket socket() {
    return subscribed ? socket : null;
  }

  final String lastFrames() {
    return transcript.lastFrames(venue.wire().secrets());
  }

  final Joining.Trouble trouble() {
    return new Joining.Trouble(step, failures, lastFailure, lastFrames());
  }

  @Override
  public final int findMarker(byte[] bytes, int from, int to) {
    return venue.marker().indexIn(bytes, from, to);
  }

  @Override
  public final void send(String frame) {
    transcript.note("sent", frame);
    if (socket != null && !socket.sendText(frame.getBytes(UTF_8))) {
      hangUp("the server does not read");
    }
  }

  @Override
  public final void send(Template frame) {
    send(
        frame.fill(
            requireNonNull(node).words(),
            Map.of(Words.ROOM, roomName(), Words.CURSOR, requireNonNullElse(cursor(), ""))));
  }

  @Override
  public final void sendJoin() {
    venue.wire().join().ifPresent(this::send);
  }

  @Override
  public final void hangUp(String reason) {
    close(CloseReason.byClient(reason));
  }

  @Override
  public final void onDisconnectPacket(String packet) {
    close(CloseReason.byServer(null, packet));
  }

  @Override
  public final void onOpen() {
    step = Step.SUBSCRIBE;
    conversation.onOpen();
  }

  @Override
  public void onData(byte[] bytes, int from, int to) {
    transcript.received(bytes, from, to);
    conversation.onData(bytes, from, to);
  }

  @Override
  public final void onSubscribed(@Nullable String cursor) {
    if (!subscribed) {
      timer.cancel(false);
      subscribed = true;
      failures = 0;
      onJoined(requireNonNull(node), cursor);
    }
  }

  @Override
  public final void onClose(CloseReason given) {
    CloseReason reason = given.withText(ServerText.clean(given.text(), venue.wire().secrets()));
    long ageNanos = System.nanoTime() - calledNanos;
    socket = null;
    if (subscribed) {
      subscribed = false;
      onLeft(requireNonNull(node), reason, ageNanos);
    } else {
      failures++;
      if (!given.equals(CloseReason.LEFT)) {
        onRefused(requireNonNull(node), reason.asRefusal(), ageNanos);
      }
    }
    callLater(reason.describe());
  }

  private void close(CloseReason reason) {
    if (socket != null) {
      socket.close(reason);
    }
  }

  private void callLater(String failure) {
    transcript.note("closed", failure);
    timer.cancel(false);
    lastFailure = failure;
    if (absences == 0) {
      timer =
          loop.after(venue.reconnect().waitNanos(failures, random), () -> call(random::nextInt));
    }
  }

  private void call(IntUnaryOperator choice) {
    List<Endpoint> live = venue.liveNodes().get();
    if (live.isEmpty()) {
      failures++;
      callLater("no node is up");
      return;
    }
    Endpoint chosen = live.get(choice.applyAsInt(live.size()));
    Call call = callTo(chosen, conversation.query());
    transcript.note("called", chosen.name() + " " + call.resource());
    calledNanos = System.nanoTime();
    WebSocket opened = new WebSocket(loop, call, this);
    node = chosen;
    socket = opened;
    timer =
        loop.after(
            SUBSCRIBE_TIMEOUT.toNanos(),
            () ->
                opened.close(
                    CloseReason.byClient(
                        "not subscribed within " + Units.format(SUBSCRIBE_TIMEOUT))));
  }
}
