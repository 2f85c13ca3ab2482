package dev.fanoutbench.checker.history;

import dev.fanoutbench.checker.plan.Schedule;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * A graph of messages, with an edge from each message to any that some client received directly
 * after it. One order fits all clients if and only if the graph has no cycle, whatever each client
 * lost. The schedule fixes the graph's size, which does not grow with the clients. Thread-safe.
 */
public final class OrderGraph {
  /** Stands for no message, or for one that is not compared. */
  public static final int NONE = -1;

  /** The most edges kept per message. Clients that agree and lose nothing need only one. */
  public static final int EDGES = 4;

  /** Limits the graph to 16 MB. In a longer run, only the start of each track is compared. */
  private static final int MAX_MESSAGES = 500_000;

  private static final int REPEATED = -2;
  private static final int RECORD_LENGTH = 3;

  private final double comparedShare;

  /** Each track's first message number, followed by the total. Numbers run track by track. */
  private final int[] firstOfTrack;

  /** Each edge: the lowest client that saw it (high half), and its target plus 1 (low half). */
  private final AtomicLongArray edges;

  /** Whether each message arrived twice. Set by any thread, and read once clients have stopped. */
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

  /** Encodes the graph as records of three numbers, for {@link #addAll} in another process. */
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

  /** Merges in the records of another graph of the same schedule. */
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

  /** Returns a message's number in the graph, or {@link #NONE}. */
  int numberOf(int track, int sequence) {
    return sequence < firstOfTrack[track + 1] - firstOfTrack[track]
        ? firstOfTrack[track] + sequence
        : NONE;
  }

  /** Records that a client got {@code next} directly after {@code message}. Allocates nothing. */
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

  /** Excludes a message that arrived twice, since it may have two places in the common order. */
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

  /** Returns the message that an edge leads to, or {@link #NONE}. */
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

  /** Returns the number of a track's first message, or the size for the track after the last. */
  public int firstOf(int track) {
    return firstOfTrack[track];
  }
}
