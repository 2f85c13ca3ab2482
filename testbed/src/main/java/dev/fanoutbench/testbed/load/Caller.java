package dev.fanoutbench.testbed.load;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.support.Units;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Somebody in a room, who calls a live node again whenever the connection drops. Belongs to its
 * loop's thread.
 */
abstract class Caller implements WebSocket.Listener, Envelope.Listener {
  private static final Duration SUBSCRIBE_TIMEOUT = Duration.ofSeconds(10);

  final ClientLoop loop;
  final Venue venue;
  final int room;
  private final SplittableRandom random;
  private @Nullable WebSocket socket;
  private @Nullable Endpoint node;
  private Future<?> timer = CompletableFuture.completedFuture(0);
  private boolean subscribed;
  private int failures;
  private int absences;
  private String lastFailure = "no answer yet";

  Caller(ClientLoop loop, Venue venue, int room, SplittableRandom random) {
    this.loop = loop;
    this.venue = venue;
    this.room = room;
    this.random = random;
  }

  /** What follows the room in the URL. */
  abstract String query();

  abstract void onJoined(Endpoint node, @Nullable String cursor);

  abstract void onLeft();

  /** Makes the first call, to the live node whose turn it is. */
  final void join(int turn, long afterNanos) {
    timer = loop.after(afterNanos, () -> call(nodes -> turn % nodes));
  }

  /** Hangs up, and stays away until {@link #comeBack} has been called as often as this. */
  final void leave() {
    absences++;
    timer.cancel(false);
    if (socket != null) {
      socket.close("the client left");
    }
  }

  final void comeBack() {
    if (--absences == 0 && socket == null) {
      call(random::nextInt);
    }
  }

  final boolean isSubscribed() {
    return subscribed;
  }

  /** The connection, once it is subscribed. */
  final @Nullable WebSocket socket() {
    return subscribed ? socket : null;
  }

  final String lastFailure() {
    return lastFailure;
  }

  @Override
  public final void onData(byte[] bytes, int from, int to) {
    Envelope.read(bytes, from, to, this);
  }

  @Override
  public final void onSubscribed(@Nullable String cursor) {
    timer.cancel(false);
    subscribed = true;
    failures = 0;
    onJoined(requireNonNull(node), cursor);
  }

  @Override
  public final void onClose(String reason) {
    timer.cancel(false);
    socket = null;
    lastFailure = reason;
    if (subscribed) {
      subscribed = false;
      onLeft();
    } else {
      failures++;
    }
    if (absences == 0) {
      timer =
          loop.after(venue.reconnect().waitNanos(failures, random), () -> call(random::nextInt));
    }
  }

  private void call(IntUnaryOperator choice) {
    List<Endpoint> live = venue.liveNodes().get();
    if (live.isEmpty()) {
      onClose("no node is up");
      return;
    }
    Endpoint chosen = live.get(choice.applyAsInt(live.size()));
    String path = "/rooms/" + venue.rooms().get(room) + query();
    WebSocket opened = new WebSocket(loop, chosen.address(), path, this);
    node = chosen;
    socket = opened;
    timer =
        loop.after(
            SUBSCRIBE_TIMEOUT.toNanos(),
            () -> opened.close("not subscribed within " + Units.format(SUBSCRIBE_TIMEOUT)));
  }
}
