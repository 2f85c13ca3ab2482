package dev.fanoutbench.checker.history;

import dev.fanoutbench.checker.plan.Schedule;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * Which message came directly after which, at any client: a graph with an edge for each such pair.
 * One order fits all clients exactly if the graph has no cycle, whatever each of them lost. Its
 * size is fixed by the schedule, and does not grow with the number of clients. Thread-safe.
 */
public final class OrderGraph {
  /** Stands for no message, or for one that is not compared. */
  public static final int NONE = -1;

  /** The edges that are kept from one message. Clients that agree and lose nothing need one. */
  public static final int EDGES = 4;

  /** The graph then takes 16 MB. Of a longer run, the first part of every track is compared. */
  private static final int MAX_MESSAGES = 500_000;

  private static final int REPEATED = -2;
  private static final int RECORD_LENGTH = 3;

  private final double comparedShare;

  /** Messages are numbered track by track; this holds the first number of each, and the total. */
  private final int[] firstOfTrack;

  /** Each holds the lowest client that saw the edge, and below it the later message plus 1. */
  private final AtomicLongArray edges;

  /** Only ever set, by any thread, and read once the clients have stopped. */
  private final boolean[] repeated;

  public OrderGraph(Schedule schedule) {
    this(schedule, MAX_MESSAGES);
  }

  public OrderGraph(Schedule schedule, int maxMessages) {
    long messages = IntStream.range(0, schedule.tracks()).mapToLong(schedule::messagesIn).sum();
    boolean needed = schedule.publishers() > 1;
    comparedShare = needed && messages > maxMessages ? (double) maxMessages / messages : 1;
    firstOfTrack = new int[schedule.tracks() + 1];
    for (int track = 0; needed && track < schedule.tracks(); track++) {
      firstOfTrack[track + 1] =
          firstOfTrack[track] + (int) Math.ceil(schedule.messagesIn(track) * comparedShare);
    }
    repeated = new boolean[firstOfTrack[schedule.tracks()]];
    edges = new AtomicLongArray(EDGES * repeated.length);
  }

  /** The graph as records of three numbers, for {@link #addAll} in another process. */
  public int[] toRecords() {
    IntStream.Builder out = IntStream.builder();
    for (int message = 0; message < size(); message++) {
      if (repeated[message]) {
        out.add(message).add(REPEATED).add(0);
      }
      for (int edge = 0; edge < EDGES && target(message, edge) != NONE; edge++) {
        out.add(message).add(target(message, edge)).add(client(message, edge));
      }
    }
    return out.build().toArray();
  }

  /** Adds another graph of the same schedule. */
  public void addAll(int[] records) {
    for (int at = 0; at < records.length; at += RECORD_LENGTH) {
      int message = records[at];
      int next = records[at + 1];
      int client = records[at + 2];
      if (next == REPEATED) {
        markRepeated(message);
      } else {
        add(message, next, client);
      }
    }
  }

  /** The number of a message in the graph, or {@link #NONE}. */
  int numberOf(int track, int sequence) {
    return sequence < firstOfTrack[track + 1] - firstOfTrack[track]
        ? firstOfTrack[track] + sequence
        : NONE;
  }

  /** Notes that a client got {@code next} directly after {@code message}. Allocates nothing. */
  void add(int message, int next, int client) {
    long edge = (long) client << Integer.SIZE | (next + 1);
    for (int slot = EDGES * message; slot < EDGES * (message + 1); ) {
      long known = edges.get(slot);
      if (known != 0 && (int) known != next + 1) {
        slot++;
      } else if ((known != 0 && known <= edge) || edges.compareAndSet(slot, known, edge)) {
        return;
      }
    }
  }

  /** Leaves out a message that came twice, since it may have two places in the one order. */
  void markRepeated(int message) {
    repeated[message] = true;
  }

  public boolean isRepeated(int message) {
    return repeated[message];
  }

  public int size() {
    return repeated.length;
  }

  public double comparedShare() {
    return comparedShare;
  }

  /** Where one of a message's edges leads, or {@link #NONE}. */
  public int target(int message, int edge) {
    return (int) edges.get(EDGES * message + edge) - 1;
  }

  public int client(int message, int edge) {
    return (int) (edges.get(EDGES * message + edge) >> Integer.SIZE);
  }

  public int trackOf(int message) {
    int found = Arrays.binarySearch(firstOfTrack, message);
    int track = found < 0 ? -found - 2 : found;
    while (firstOfTrack[track + 1] <= message) {
      track++;
    }
    return track;
  }

  /** The number of a track's first message; for the track after the last, the size. */
  public int firstOf(int track) {
    return firstOfTrack[track];
  }
}
