package dev.fanoutbench.checker.plan;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The <i>due time</i> of each message: when it is to be published, in nanoseconds from the run's
 * start. The schedule is fixed before the run. Immutable.
 *
 * <p>A <i>track</i> is one publisher's messages to one room, which have <i>sequence numbers</i>
 * from 0. Track and sequence number identify a message. Order is promised only within a track.
 */
public final class Schedule {
  private final int rooms;
  private final int publishers;
  private final long lengthNanos;
  private final int[] trackInOrder;
  private final long[][] dueNanos;

  /** Creates a schedule from the track and due time of each message, in time order. */
  public Schedule(int rooms, int publishers, long lengthNanos, int[] tracks, long[] times) {
    this.rooms = rooms;
    this.publishers = publishers;
    this.lengthNanos = lengthNanos;
    this.trackInOrder = tracks;
    int[] counts = new int[rooms * publishers];
    for (int track : tracks) {
      counts[track]++;
    }
    dueNanos = IntStream.of(counts).mapToObj(long[]::new).toArray(long[][]::new);
    for (int i = tracks.length - 1; i >= 0; i--) {
      dueNanos[tracks[i]][--counts[tracks[i]]] = times[i];
    }
  }

  /** Generates a schedule. The same traffic and seed give the same schedule. */
  public static Schedule of(TrafficShape traffic, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int rooms = traffic.rooms();
    long[] times = times(traffic, random);
    double[] shareUpTo = new double[rooms];
    Arrays.setAll(shareUpTo, room -> Math.pow(room + 1, -traffic.skew()));
    for (int room = 1; room < rooms; room++) {
      shareUpTo[room] += shareUpTo[room - 1];
    }
    boolean roomBursts = traffic.arrivals() == TrafficShape.Arrivals.ROOM_BURSTS;
    boolean roundRobin =
        traffic.skew() == 0 && traffic.arrivals() != TrafficShape.Arrivals.POISSON && !roomBursts;
    int[] tracks = new int[times.length];
    for (int i = 0; i < tracks.length; i++) {
      int room = i % rooms;
      if (roomBursts && i % traffic.burst() > 0) {
        room = tracks[i - 1] / traffic.publishers();
      } else if (!roundRobin) {
        int found = Arrays.binarySearch(shareUpTo, random.nextDouble(shareUpTo[rooms - 1]));
        room = found < 0 ? -found - 1 : found;
      }
      tracks[i] = room * traffic.publishers() + (roomBursts ? i : i / rooms) % traffic.publishers();
    }
    return new Schedule(rooms, traffic.publishers(), traffic.length().toNanos(), tracks, times);
  }

  public int rooms() {
    return rooms;
  }

  public int publishers() {
    return publishers;
  }

  public int tracks() {
    return dueNanos.length;
  }

  public long lengthNanos() {
    return lengthNanos;
  }

  public int track(int room, int publisher) {
    return room * publishers + publisher;
  }

  public int roomOf(int track) {
    return track / publishers;
  }

  public int publisherOf(int track) {
    return track % publishers;
  }

  public int messagesIn(int track) {
    return dueNanos[track].length;
  }

  public long messagesInRoom(int room) {
    return IntStream.range(0, publishers).mapToLong(each -> messagesIn(track(room, each))).sum();
  }

  public long dueNanos(int track, int sequence) {
    return dueNanos[track][sequence];
  }

  /** Returns when a room's first message at or after a time is due, or Long.MAX_VALUE. */
  public long firstDueNanosInRoom(int room, long fromNanos) {
    long earliest = Long.MAX_VALUE;
    for (int publisher = 0; publisher < publishers(); publisher++) {
      int track = track(room, publisher);
      int next = firstDueFrom(track, fromNanos);
      if (next < messagesIn(track)) {
        earliest = Math.min(earliest, dueNanos(track, next));
      }
    }
    return earliest;
  }

  /** Returns when a room's last message before a time is due, or Long.MIN_VALUE. */
  public long lastDueNanosInRoom(int room, long beforeNanos) {
    long latest = Long.MIN_VALUE;
    for (int publisher = 0; publisher < publishers(); publisher++) {
      int track = track(room, publisher);
      int next = firstDueFrom(track, beforeNanos);
      if (next > 0) {
        latest = Math.max(latest, dueNanos(track, next - 1));
      }
    }
    return latest;
  }

  /** Returns the sequence number of the track's first message due at or after a time. */
  public int firstDueFrom(int track, long nanos) {
    int low = 0;
    for (int high = dueNanos[track].length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (dueNanos[track][middle] < nanos) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns a hash that is equal for equal schedules, in any process. */
  public int fingerprint() {
    return Arrays.deepHashCode(dueNanos);
  }

  /** Visits every message in time order. */
  public <E extends Exception> void forEach(Visitor<E> visitor) throws E {
    int[] next = new int[tracks()];
    for (int track : trackInOrder) {
      visitor.visit(track, next[track]++);
    }
  }

  /** A callback for each message. */
  public interface Visitor<E extends Exception> {
    void visit(int track, int sequence) throws E;
  }

  private static long[] times(TrafficShape traffic, SplittableRandom random) {
    int count = Math.toIntExact(traffic.messages());
    double intervalNanos = 1e9 / traffic.rate();
    int together = traffic.arrivals().isBursty() ? traffic.burst() : 1;
    // Given their number, the arrivals of a Poisson process are uniform over the time.
    return traffic.arrivals() == TrafficShape.Arrivals.POISSON
        ? random.longs(count, 0, traffic.length().toNanos()).sorted().toArray()
        : IntStream.range(0, count)
            .mapToLong(i -> Math.round((i - i % together) * intervalNanos))
            .toArray();
  }
}
