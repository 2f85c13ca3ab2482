package dev.fanoutbench.checker.history;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanoutbench.checker.history.ClientHistory.Delay;
import dev.fanoutbench.checker.plan.Schedule;
import java.util.ArrayList;
import java.util.List;

/**
 * The times at which one client was held up. A delay starts when a message falls due that then does
 * not come within {@link #ON_TIME_NANOS}, and ends with the next message that does.
 */
public final class DelayLog {
  public static final long ON_TIME_NANOS = MILLISECONDS.toNanos(100);

  private final Schedule schedule;
  private final int room;
  private final List<Delay> ended = new ArrayList<>(0);
  private long lastArrivalNanos = -1;
  private long wellUntilNanos = ClientHistory.NEVER;
  private long longestSilenceNanos;

  DelayLog(Schedule schedule, int room) {
    this.schedule = schedule;
    this.room = room;
  }

  void arrived(long dueNanos, long nowNanos) {
    boolean late = nowNanos - dueNanos > ON_TIME_NANOS;
    long silenceNanos =
        nowNanos - lastArrivalNanos <= ON_TIME_NANOS
            ? 0
            : nowNanos - Math.max(lastArrivalNanos, Math.min(dueNanos, nextDueNanos()));
    if (silenceNanos > ON_TIME_NANOS) {
      longestSilenceNanos = Math.max(longestSilenceNanos, silenceNanos);
    }
    if (wellUntilNanos == ClientHistory.NEVER && (late || silenceNanos > ON_TIME_NANOS)) {
      wellUntilNanos = Math.min(lastArrivalNanos, dueNanos);
    }
    if (wellUntilNanos != ClientHistory.NEVER && !late) {
      ended.add(new Delay(wellUntilNanos, nowNanos, longestSilenceNanos));
      wellUntilNanos = ClientHistory.NEVER;
      longestSilenceNanos = 0;
    }
    lastArrivalNanos = nowNanos;
  }

  /** How far back to look for a fault that explains the last arrival's latency. */
  long causeFromNanos(long dueNanos) {
    return wellUntilNanos == ClientHistory.NEVER
        ? dueNanos
        : Math.min(dueNanos, wellUntilNanos - ON_TIME_NANOS);
  }

  /** The list itself: whoever keeps them elsewhere may empty it. */
  List<Delay> ended() {
    return ended;
  }

  /** All that are left, once the run is over. One that is still open ends with the last arrival. */
  List<Delay> all() {
    List<Delay> all = new ArrayList<>(ended);
    long unansweredNanos = schedule.lengthNanos() - nextDueNanos();
    if (unansweredNanos > ON_TIME_NANOS) {
      all.add(
          new Delay(
              Math.min(wellUntilNanos, lastArrivalNanos),
              ClientHistory.NEVER,
              Math.max(longestSilenceNanos, unansweredNanos)));
    } else if (wellUntilNanos != ClientHistory.NEVER) {
      all.add(new Delay(wellUntilNanos, lastArrivalNanos, longestSilenceNanos));
    }
    return all;
  }

  /** When the room's first message after the last arrival was due. */
  private long nextDueNanos() {
    long earliest = ClientHistory.NEVER;
    for (int publisher = 0; publisher < schedule.publishers(); publisher++) {
      int track = schedule.track(room, publisher);
      int next = schedule.firstDueFrom(track, lastArrivalNanos + 1);
      if (next < schedule.messagesIn(track)) {
        earliest = Math.min(earliest, schedule.dueNanos(track, next));
      }
    }
    return earliest;
  }
}
