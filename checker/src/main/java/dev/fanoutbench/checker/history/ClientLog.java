package dev.fanoutbench.checker.history;

import dev.fanoutbench.checker.history.ClientHistory.Connection;
import dev.fanoutbench.checker.history.ClientHistory.Epoch;
import dev.fanoutbench.checker.history.ClientHistory.Gap;
import dev.fanoutbench.checker.plan.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records one subscription's {@link ClientHistory} during a run. Belongs to the client's thread.
 */
public final class ClientLog {
  /** The number of entries above which a segment is archived. A short run stays below it. */
  private static final int SEGMENT_ENTRIES = 32;

  private final int client;
  private final int room;
  private final Schedule schedule;
  private final TrackLog[] tracks;
  private final DelayLog delays;
  private final List<Connection> connections = new ArrayList<>(1);
  private final List<Gap> gaps = new ArrayList<>(0);
  private final List<Epoch> epochs = new ArrayList<>(List.of(new Epoch(0, 0)));
  private final @Nullable OrderGraph orders;
  private @Nullable Consumer<ClientHistory> archive;
  private @Nullable FailureLog refusals;

  /** The last message of the current epoch that is in the order graph. */
  private int lastInOrder = OrderGraph.NONE;

  private long corrupted;
  private int connectionCount;
  private int gapCount;
  private Stay stay = Stay.WHOLE_RUN;
  private long unexpected;

  /** Creates a log that keeps everything in memory. */
  public ClientLog(int client, int room, Schedule schedule) {
    this(client, room, schedule, null);
  }

  /**
   * Creates a log that stays small: entries that can no longer change go to the archive, one
   * segment at a time. {@link #history} then returns the last segment, which {@link
   * ClientHistory#withEarlierSegments} completes.
   */
  public ClientLog(
      int client, int room, Schedule schedule, @Nullable Consumer<ClientHistory> archive) {
    this(client, room, schedule, archive, null);
  }

  /** Creates a log that also adds its order of arrival to a graph that all clients share. */
  public ClientLog(
      int client,
      int room,
      Schedule schedule,
      @Nullable Consumer<ClientHistory> archive,
      @Nullable OrderGraph orders) {
    this.orders = orders;
    this.archive = archive;
    this.client = client;
    this.room = room;
    this.schedule = schedule;
    this.tracks =
        Stream.generate(TrackLog::new).limit(schedule.publishers()).toArray(TrackLog[]::new);
    this.delays = new DelayLog(schedule, room);
  }

  public Stay stay() {
    return stay;
  }

  /** Sets what the subscription is owed. Only the times that are still to come may change. */
  public void setStay(Stay known) {
    if (known.owedFromNanos() != stay.owedFromNanos()) {
      delays.beginAt(known.owedFromNanos());
    }
    stay = known;
  }

  /** Records a connection. It is {@code resumed} if it gave a cursor to a node that honours it. */
  public void connected(String node, boolean resumed, long nowNanos) {
    connections.add(new Connection(node, nowNanos, ClientHistory.NEVER, resumed, null, 0));
    connectionCount++;
    openEpoch();
    archiveIfOver(epochs.size());
  }

  /** Records that the connection ended with no close frame. */
  public void disconnected(long nowNanos) {
    long fromNanos = connections.get(connections.size() - 1).fromNanos();
    disconnected(CloseReason.END_OF_STREAM, nowNanos, nowNanos - fromNanos);
  }

  /** Records that the connection ended, {@code ageNanos} after it began. */
  public void disconnected(CloseReason reason, long nowNanos, long ageNanos) {
    Connection last = connections.remove(connections.size() - 1);
    connections.add(
        new Connection(last.node(), last.fromNanos(), nowNanos, last.resumed(), reason, ageNanos));
  }

  /** Records that an attempt to connect failed, {@code ageNanos} after it began. */
  public void refused(String node, CloseReason reason, long nowNanos, long ageNanos) {
    refusals = refusals == null ? new FailureLog() : refusals;
    refusals.add(node, reason, nowNanos, ageNanos);
  }

  public void gap(String reason, long nowNanos) {
    gaps.add(new Gap(nowNanos, reason));
    gapCount++;
    openEpoch();
  }

  /** Records an arrival. Returns whether it is the first copy of a message that can be owed. */
  public boolean arrived(int track, int sequence, long nowNanos) {
    int publisher = track - schedule.track(room, 0);
    if (publisher < 0
        || publisher >= tracks.length
        || sequence < 0
        || sequence >= schedule.messagesIn(track)) {
      unexpected++;
      return false;
    }
    int epoch = connectionCount + gapCount;
    boolean first = tracks[publisher].add(sequence, epoch);
    long dueNanos = schedule.dueNanos(track, sequence);
    boolean counts = first && stay.owes(dueNanos);
    if (counts) {
      delays.arrived(dueNanos, nowNanos);
    }
    if (orders != null && tracks.length > 1) {
      addToOrder(
          orders, orders.numberOf(track, sequence), first, tracks[publisher].isNewest(sequence));
    }
    archiveIfOver(tracks[publisher].spanCount() + delays.ended().size() + epochs.size());
    return counts;
  }

  /**
   * Returns how far back to look for a fault that explains the last arrival's latency: to its due
   * time or, if it was late, to just before the client's delay began.
   */
  public long causeFromNanos(long dueNanos) {
    return delays.causeFromNanos(dueNanos);
  }

  /** Records the arrival of a message that this run did not publish. */
  public void arrivedForeign() {
    unexpected++;
  }

  /** Records a copy with a changed payload. Its marker may be wrong too, so it is no arrival. */
  public void arrivedCorrupted() {
    corrupted++;
  }

  public int client() {
    return client;
  }

  public int room() {
    return room;
  }

  /** Whether every message that can be owed has arrived. */
  public boolean isComplete() {
    return IntStream.range(0, tracks.length).allMatch(this::isComplete);
  }

  /** Whether each publisher that is not complete has delivered a message from after the stay. */
  public boolean isOvertaken() {
    return IntStream.range(0, tracks.length)
        .allMatch(
            publisher ->
                isComplete(publisher)
                    || tracks[publisher].hasAnyFrom(
                        stay.endOfOwed(schedule, schedule.track(room, publisher))));
  }

  private boolean isComplete(int publisher) {
    int track = schedule.track(room, publisher);
    return tracks[publisher].hasAll(
        stay.firstOwed(schedule, track), stay.endOfOwed(schedule, track));
  }

  /** Returns the history, or its last segment if the log has an archive. Archiving then stops. */
  public ClientHistory history() {
    archive = null;
    List<Connection> all = List.copyOf(connections);
    return new ClientHistory(
        client,
        room,
        all,
        List.copyOf(gaps),
        List.copyOf(epochs),
        Stream.of(tracks).map(TrackLog::spans).toList(),
        delays.all(
            stay.owedToNanos(),
            !all.isEmpty() && all.get(all.size() - 1).toNanos() == ClientHistory.NEVER),
        unexpected,
        refusals == null ? List.of() : refusals.entries(),
        corrupted,
        stay,
        all);
  }

  /** Adds an arrival to the order graph, unless it is out of order within its own track. */
  private void addToOrder(OrderGraph graph, int message, boolean first, boolean newest) {
    if (message == OrderGraph.NONE || message == lastInOrder) {
      return;
    }
    if (!first) {
      graph.markRepeated(message);
    } else if (newest) {
      if (lastInOrder != OrderGraph.NONE) {
        graph.add(lastInOrder, message, client);
      }
      lastInOrder = message;
    }
  }

  private void archiveIfOver(int entries) {
    if (archive != null && entries > SEGMENT_ENTRIES) {
      archive.accept(takeSegment());
    }
  }

  private void openEpoch() {
    // A replay may fill in messages that came before the last one.
    lastInOrder = OrderGraph.NONE;
    epochs.add(new Epoch(Math.max(0, connectionCount - 1), gapCount));
  }

  /** Removes and returns the finished entries. The last connection stays, as it may yet end. */
  private ClientHistory takeSegment() {
    List<Connection> ended = take(connections.subList(0, Math.max(0, connections.size() - 1)));
    return new ClientHistory(
        client,
        room,
        ended,
        take(gaps),
        take(epochs),
        Stream.of(tracks).map(TrackLog::takeEnded).toList(),
        take(delays.ended()),
        0,
        List.of(),
        0,
        stay,
        ended);
  }

  private static <T> List<T> take(List<T> entries) {
    List<T> taken = List.copyOf(entries);
    entries.clear();
    return taken;
  }
}
