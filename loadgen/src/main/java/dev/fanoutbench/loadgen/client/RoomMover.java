package dev.fanoutbench.loadgen.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes one client join and leave its rooms at the planned times. A client stays past its time
 * until it has what it is owed, so that a late message is not lost. Belongs to the client's thread.
 */
public final class RoomMover {
  /** How often a pool calls {@link #tick}, and so how late a join or a leave can be. */
  public static final Duration INTERVAL = Duration.ofMillis(10);

  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);
  private static final long RETRY_NANOS = SECONDS.toNanos(1);
  private static final int SET_UP_TICKS_SKIPPED = 25;

  /** The client that moves. */
  public interface Client {
    /** Starts to join a room, now or on the next connection. */
    void join(Membership room);

    /** Leaves a room, and returns whether the server will confirm that. */
    boolean leave(Membership room);

    /** Whether a fault keeps the client from reading the server's answers in time. */
    default boolean isThrottled() {
      return false;
    }

    /** Gives up a connection on which the server does not answer. */
    void giveUp(String reason);
  }

  private final LoadContext context;
  private final ClientRecorder recorder;
  private final Client client;

  /** The subscriptions that are due, but whose room the client has not finished leaving. */
  private final List<Membership> waiting = new ArrayList<>(0);

  private final List<Membership> leaving = new ArrayList<>(0);
  private int nextPlanned;
  private int setUpTicks;
  private long nextTickNanos;

  public RoomMover(LoadContext context, ClientRecorder recorder, Client client) {
    this.context = context;
    this.recorder = recorder;
    this.client = client;
  }

  /** Does what is due. The run's clock stands at 0 during set-up, when only retries are. */
  public void tick(long nowNanos) {
    if (nowNanos < nextTickNanos || (nowNanos == 0 && ++setUpTicks % SET_UP_TICKS_SKIPPED != 0)) {
      return;
    }
    // Requests made in between need looking after too, but not promptly.
    nextTickNanos = nowNanos == 0 ? 0 : nowNanos + RETRY_NANOS / 4;
    for (Membership room : recorder.active()) {
      if (room.subscribed) {
        confirmOrLeave(room, nowNanos);
      } else {
        awaitJoin(room, nowNanos);
      }
    }
    leaving.removeIf(room -> room.state != Membership.State.LEAVING);
    leaving.forEach(room -> requireAnswer(room, "leave", nowNanos));
    if (nowNanos > 0) {
      joinDueRooms(nowNanos);
    }
  }

  /** Notes that the server has refused a join, which is repeated after a while. */
  void onRefused(Membership room) {
    room.requestNanos = ClientHistory.NEVER;
    room.retryNanos = System.nanoTime() + RETRY_NANOS;
  }

  /** Notes that a connection has ended, and every leave with it. */
  void onDisconnected() {
    leaving.forEach(room -> room.state = Membership.State.CLOSED);
    leaving.clear();
  }

  private void joinDueRooms(long nowNanos) {
    List<Membership> all = recorder.all();
    for (;
        nextPlanned < all.size() && all.get(nextPlanned).plan.joinNanos() <= nowNanos;
        nextPlanned++) {
      if (all.get(nextPlanned).state == Membership.State.PLANNED) {
        waiting.add(all.get(nextPlanned));
      }
    }
    waiting.removeIf(room -> tryJoin(room, nowNanos));
    if (nextPlanned < all.size()) {
      tickBy(all.get(nextPlanned).plan.joinNanos());
    }
    if (!waiting.isEmpty()) {
      tickBy(nowNanos);
    }
  }

  /** Returns false if the join has to wait. One that has waited past its stay is left out. */
  private boolean tryJoin(Membership room, long nowNanos) {
    if (nowNanos >= Math.min(room.plan.leaveNanos(), context.schedule().lengthNanos())) {
      return true;
    }
    Membership earlier = recorder.in(room.roomName());
    if (earlier != null && !isSilent(earlier, nowNanos)) {
      return false;
    }
    recorder.activate(room);
    client.join(room);
    tickBy(room.plan.leaveNanos());
    return true;
  }

  /** Whether a stay's last messages have come. Any other would seem to confirm the next join. */
  private boolean isSilent(Membership earlier, long nowNanos) {
    return earlier.state == Membership.State.LEFT
        && (!earlier.subscribed || nowNanos - earlier.requestNanos >= context.quiet().toNanos());
  }

  private void confirmOrLeave(Membership room, long nowNanos) {
    long quietNanos = context.quiet().toNanos();
    // A fault may keep a join from being read for any length of time.
    if (!room.hasBegun()
        && nowNanos - room.lastActiveNanos >= quietNanos
        && context.clock().isCalmSince(nowNanos - quietNanos)) {
      recorder.begin(room, nowNanos);
    }
    if (nowNanos >= room.plan.leaveNanos()
        && (room.log.isComplete()
            || (room.log.isOvertaken() && nowNanos - room.lastActiveNanos > quietNanos))) {
      leave(room, nowNanos);
    } else {
      tickBy(room.plan.leaveNanos());
    }
  }

  private void awaitJoin(Membership room, long nowNanos) {
    if (nowNanos >= room.plan.leaveNanos()
        && !room.hasBegun()
        && room.requestNanos == ClientHistory.NEVER) {
      leave(room, nowNanos);
    } else if (room.retryNanos != ClientHistory.NEVER && System.nanoTime() - room.retryNanos >= 0) {
      client.join(room);
    } else {
      requireAnswer(room, "join", nowNanos);
    }
  }

  private void leave(Membership room, long nowNanos) {
    boolean awaitsAnswer = client.leave(room);
    recorder.end(room, awaitsAnswer ? Membership.State.LEAVING : Membership.State.LEFT, nowNanos);
    if (awaitsAnswer) {
      leaving.add(room);
    }
  }

  private void requireAnswer(Membership room, String request, long nowNanos) {
    if (room.requestNanos != ClientHistory.NEVER && client.isThrottled()) {
      room.requestNanos = nowNanos;
    } else if (nowNanos - ANSWER_TIMEOUT.toNanos() > room.requestNanos) {
      client.giveUp(
          "the server did not answer a " + request + " within " + Units.format(ANSWER_TIMEOUT));
    }
  }

  private void tickBy(long nanos) {
    nextTickNanos = Math.min(nextTickNanos, nanos);
  }
}
