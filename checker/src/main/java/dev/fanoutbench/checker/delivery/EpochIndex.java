package dev.fanoutbench.checker.delivery;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientHistory.Delay;
import dev.fanoutbench.checker.history.ClientHistory.Epoch;
import dev.fanoutbench.checker.history.ClientHistory.Span;
import dev.fanoutbench.checker.history.DelayLog;
import dev.fanoutbench.checker.plan.BinarySearch;
import dev.fanoutbench.checker.plan.Schedule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/** Indexes a client's {@linkplain Epoch epochs}: when each began, and the age of its messages. */
final class EpochIndex {
  private final ClientHistory client;
  private final Schedule schedule;
  private final List<RoaringBitmap> received = new ArrayList<>();
  private final long[] earliestStoredNanos;
  private final long[] earliestDueNanos;
  private final long[] latestDueNanos;

  EpochIndex(Schedule schedule, ClientHistory client, List<Track> tracks) {
    this.schedule = schedule;
    this.client = client;
    earliestDueNanos = new long[client.epochs().size()];
    latestDueNanos = new long[client.epochs().size()];
    Arrays.fill(earliestDueNanos, ClientHistory.NEVER);
    earliestStoredNanos = earliestDueNanos.clone();
    Arrays.fill(latestDueNanos, -ClientHistory.NEVER / 2);
    for (Track track : tracks) {
      RoaringBitmap sequences = new RoaringBitmap();
      for (Span span : client.arrivals().get(track.publisher)) {
        int epoch = span.epoch();
        sequences.add((long) span.first(), span.end());
        earliestStoredNanos[epoch] =
            Math.min(earliestStoredNanos[epoch], track.acknowledgedNanos(span.first()));
        earliestDueNanos[epoch] = Math.min(earliestDueNanos[epoch], track.dueNanos(span.first()));
        latestDueNanos[epoch] = Math.max(latestDueNanos[epoch], track.dueNanos(span.end() - 1));
      }
      received.add(sequences);
    }
  }

  /** Returns the earliest acknowledgement time of an epoch's messages, or NEVER. */
  long earliestStoredNanos(int epoch) {
    return earliestStoredNanos[epoch];
  }

  /** Returns the first due time at or after {@code fromNanos} of a received message, or NEVER. */
  long nextReceivedNanos(long fromNanos) {
    long nextNanos = ClientHistory.NEVER;
    for (int publisher = 0; publisher < received.size(); publisher++) {
      int track = schedule.track(client.room(), publisher);
      long next = received.get(publisher).nextValue(schedule.firstDueFrom(track, fromNanos));
      nextNanos = next < 0 ? nextNanos : Math.min(nextNanos, schedule.dueNanos(track, (int) next));
    }
    return nextNanos;
  }

  /** Returns the earliest due time of an epoch's messages, or NEVER if it has none. */
  long earliestDueNanos(int epoch) {
    return earliestDueNanos[epoch];
  }

  /** Returns the latest due time of an epoch's messages, or the distant past if it has none. */
  long latestDueNanos(int epoch) {
    return latestDueNanos[epoch];
  }

  /** Returns the time of the connection or gap that opened an epoch. */
  long openedNanos(int index) {
    if (index == 0) {
      return Long.MIN_VALUE;
    }
    Epoch epoch = client.epochs().get(index);
    return epoch.gaps() > client.epochs().get(index - 1).gaps()
        ? client.gaps().get(epoch.gaps() - 1).atNanos()
        : client.connections().get(epoch.connection()).fromNanos();
  }

  /** Returns a time by which a received message had arrived, judging by the client's delays. */
  long arrivedByNanos(long dueNanos) {
    List<Delay> delays = client.delays();
    long onTimeNanos = dueNanos + DelayLog.ON_TIME_NANOS;
    int next = BinarySearch.first(delays.size(), i -> delays.get(i).toNanos() > dueNanos);
    return next < delays.size() && delays.get(next).onTimeUntilNanos() <= dueNanos
        ? delays.get(next).toNanos()
        : onTimeNanos;
  }
}
