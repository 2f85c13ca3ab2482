package dev.fanoutbench.checker.history;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanoutbench.checker.history.ClientHistory.Delay;
import dev.fanoutbench.checker.plan.Schedule;
import java.util.ArrayList;
import java.util.List;

/**
 * Records one client's delays. A <i>delay</i> starts when a message falls due and does not arrive
 * within {@link #ON_TIME_NANOS}, and ends with the next message that arrives on time. If the room
 * first has no message for {@link #QUIET_NANOS}, it ends with the last message that was late or
 * missed.
 */
public final class DelayLog {
  public static final long ON_TIME_NANOS = MILLISECONDS.toNanos(100);

  /** A pause between a room's messages that is too long to count as part of a delay. */
  public static final long QUIET_NANOS = MILLISECONDS.toNanos(1000);

  private final Schedule schedule;
  private final int room;
  private final List<Delay> ended = new ArrayList<>(0);
  private long lastArrivalNanos = -1;
  private long onTimeUntilNanos = ClientHistory.NEVER;
  private long longestSilenceNanos;

  DelayLog(Schedule schedule, int room) {
    this.schedule = schedule;
    this.room = room;
  }

  /** Leaves out the messages that are due before a time. */
  void beginAt(long nanos) {
    lastArrivalNanos = Math.max(0, nanos) - 1;
  }

  void arrived(long dueNanos, long nowNanos) {
    boolean late = nowNanos - dueNanos > ON_TIME_NANOS;
    boolean prompt = nowNanos - lastArrivalNanos <= ON_TIME_NANOS;
    if (late
        && onTimeUntilNanos != ClientHistory.NEVER
        && !prompt
        && Math.min(dueNanos, nextDueNanos()) - lastArrivalNanos > QUIET_NANOS) {
      end(lastArrivalNanos); // The client had caught up, so this message starts another delay.
    }
    long endNanos = late || prompt ? nowNanos : endOfWait(dueNanos, nowNanos);
    long silenceNanos =
        prompt ? 0 : endNanos - Math.max(lastArrivalNanos, Math.min(dueNanos, nextDueNanos()));
    if (silenceNanos > ON_TIME_NANOS) {
      longestSilenceNanos = Math.max(longestSilenceNanos, silenceNanos);
    }
    if (onTimeUntilNanos == ClientHistory.NEVER && (late || silenceNanos > ON_TIME_NANOS)) {
      onTimeUntilNanos = Math.min(lastArrivalNanos, dueNanos);
    }
    if (onTimeUntilNanos != ClientHistory.NEVER && !late) {
      end(endNanos);
    }
    lastArrivalNanos = nowNanos;
  }

  /** Returns how far back to look for a fault that explains the last arrival's latency. */
  long causeFromNanos(long dueNanos) {
    return onTimeUntilNanos == ClientHistory.NEVER
        ? dueNanos
        : Math.min(dueNanos, onTimeUntilNanos - ON_TIME_NANOS);
  }

  /** Returns the live list of ended delays, which a caller that archives them may clear. */
  List<Delay> ended() {
    return ended;
  }

  /**
   * Returns the remaining delays once the run is over. An open delay ends at the last arrival, or
   * never if more messages were due. The end of the stay also ends it, and so does a quiet room if
   * the client is connected.
   */
  List<Delay> all(long leaveNanos, boolean connected) {
    List<Delay> all = new ArrayList<>(ended);
    long stayEndNanos = Math.min(leaveNanos, schedule.lengthNanos());
    long endNanos = connected ? endOfWait(stayEndNanos, stayEndNanos) : stayEndNanos;
    long finalSilenceNanos = endNanos - nextDueNanos();
    if (finalSilenceNanos > ON_TIME_NANOS) {
      all.add(
          new Delay(
              Math.min(onTimeUntilNanos, lastArrivalNanos),
              endNanos < stayEndNanos ? endNanos : leaveNanos,
              Math.max(longestSilenceNanos, finalSilenceNanos)));
    } else if (onTimeUntilNanos != ClientHistory.NEVER) {
      all.add(new Delay(onTimeUntilNanos, lastArrivalNanos, longestSilenceNanos));
    }
    return all;
  }

  private void end(long atNanos) {
    ended.add(new Delay(onTimeUntilNanos, atNanos, longestSilenceNanos));
    onTimeUntilNanos = ClientHistory.NEVER;
    longestSilenceNanos = 0;
  }

  /** Returns the due time of the room's first message after the last arrival, or NEVER. */
  private long nextDueNanos() {
    return schedule.firstDueNanosInRoom(room, lastArrivalNanos + 1);
  }

  /**
   * Returns when the wait for the messages due before a time was over: now, unless the room has
   * been quiet since the last of them arrived or became late.
   */
  private long endOfWait(long beforeNanos, long nowNanos) {
    long lateNanos = schedule.lastDueNanosInRoom(room, beforeNanos) + ON_TIME_NANOS + 1;
    long quietFromNanos = Math.max(lastArrivalNanos, lateNanos);
    return nowNanos - quietFromNanos > QUIET_NANOS ? quietFromNanos : nowNanos;
  }
}
