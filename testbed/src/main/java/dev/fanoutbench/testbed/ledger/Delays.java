package dev.fanoutbench.testbed.ledger;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.List;

/**
 * The times at which one client was held up. A delay starts when a message falls due that then does
 * not come within {@link #ON_TIME_NANOS}, and ends with the next message that does.
 */
final class Delays {
  static final long ON_TIME_NANOS = MILLISECONDS.toNanos(100);

  /** {@code toNanos} is never, for a client that heard nothing more though more was due. */
  record Delay(long fromNanos, long toNanos, long longestSilenceNanos) {}

  private final Schedule schedule;
  private final int room;
  private final List<Delay> ended = new ArrayList<>(0);
  private long lastArrivalNanos = -1;
  private long sinceNanos = ClientLog.NEVER;
  private long longestSilenceNanos;

  Delays(Schedule schedule, int room) {
    this.schedule = schedule;
    this.room = room;
  }

  void arrived(long dueNanos, long nowNanos) {
    if (nowNanos - lastArrivalNanos > ON_TIME_NANOS) {
      long silenceNanos = nowNanos - Math.max(lastArrivalNanos, Math.min(dueNanos, nextDueNanos()));
      if (silenceNanos > ON_TIME_NANOS) {
        sinceNanos = Math.min(sinceNanos, nowNanos - silenceNanos);
        longestSilenceNanos = Math.max(longestSilenceNanos, silenceNanos);
      }
    }
    lastArrivalNanos = nowNanos;
    if (nowNanos - dueNanos > ON_TIME_NANOS) {
      sinceNanos = sinceNanos == ClientLog.NEVER ? dueNanos : sinceNanos;
    } else if (sinceNanos != ClientLog.NEVER) {
      ended.add(new Delay(sinceNanos, nowNanos, longestSilenceNanos));
      sinceNanos = ClientLog.NEVER;
      longestSilenceNanos = 0;
    }
  }

  /** How far back to look for a fault that explains the last arrival's latency. */
  long causeFromNanos(long dueNanos) {
    return sinceNanos == ClientLog.NEVER ? dueNanos : Math.min(dueNanos, sinceNanos - ON_TIME_NANOS);
  }

  /** All of them, once the run is over. One that is still open ends with the last arrival. */
  List<Delay> all() {
    List<Delay> all = new ArrayList<>(ended);
    long unansweredNanos = schedule.lengthNanos() - nextDueNanos();
    if (unansweredNanos > ON_TIME_NANOS) {
      long fromNanos = Math.min(sinceNanos, nextDueNanos());
      all.add(
          new Delay(fromNanos, ClientLog.NEVER, Math.max(longestSilenceNanos, unansweredNanos)));
    } else if (sinceNanos != ClientLog.NEVER) {
      all.add(new Delay(sinceNanos, lastArrivalNanos, longestSilenceNanos));
    }
    return all;
  }

  /** When the room's first message after the last arrival was due. */
  private long nextDueNanos() {
    long earliest = ClientLog.NEVER;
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
