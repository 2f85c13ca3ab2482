package dev.fanoutbench.testbed.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that one client saw. Each connection and each gap opens an <i>epoch</i>, which places them
 * exactly among the messages. Belongs to the client's thread until the run is over.
 */
public final class ClientLog {
  static final long NEVER = Long.MAX_VALUE;

  /** From {@code subscribed} to the disconnect, or to {@link #NEVER}. */
  record Connection(String node, long fromNanos, long toNanos, boolean resumed) {}

  record Gap(long atNanos, String reason) {}

  /** The index of the connection, and the number of gaps so far. */
  record Epoch(int connection, int gaps) {}

  private final int client;
  private final int room;
  private final Schedule schedule;
  private final TrackLog[] tracks;
  private final Delays delays;
  private final List<Connection> connections = new ArrayList<>(1);
  private final List<Gap> gaps = new ArrayList<>(0);
  private final List<Epoch> epochs = new ArrayList<>(List.of(new Epoch(0, 0)));
  private long firstCopies;
  private long unexpected;

  public ClientLog(int client, int room, Schedule schedule) {
    this.client = client;
    this.room = room;
    this.schedule = schedule;
    this.tracks =
        Stream.generate(TrackLog::new).limit(schedule.publishers()).toArray(TrackLog[]::new);
    this.delays = new Delays(schedule, room);
  }

  /** {@code resumed} if the client gave a cursor to a node that honours it. */
  public void connected(String node, boolean resumed, long nowNanos) {
    connections.add(new Connection(node, nowNanos, NEVER, resumed));
    epochs.add(new Epoch(connections.size() - 1, gaps.size()));
  }

  public void disconnected(long nowNanos) {
    Connection last = connections.remove(connections.size() - 1);
    connections.add(new Connection(last.node, last.fromNanos, nowNanos, last.resumed));
  }

  public void gap(String reason, long nowNanos) {
    gaps.add(new Gap(nowNanos, reason));
    epochs.add(new Epoch(Math.max(0, connections.size() - 1), gaps.size()));
  }

  /** Returns whether this is the first copy of a message that was scheduled for this room. */
  public boolean arrived(int track, int sequence, long nowNanos) {
    int publisher = track - schedule.track(room, 0);
    if (publisher < 0
        || publisher >= tracks.length
        || sequence < 0
        || sequence >= schedule.messagesIn(track)) {
      unexpected++;
      return false;
    }
    boolean first = tracks[publisher].add(sequence, epochs.size() - 1);
    if (first) {
      firstCopies++;
      delays.arrived(schedule.dueNanos(track, sequence), nowNanos);
    }
    return first;
  }

  /**
   * The due time of the message that just arrived or, if it was late, just before the client was
   * first held up.
   */
  public long causeFromNanos(long dueNanos) {
    return delays.causeFromNanos(dueNanos);
  }

  /** A message that this run did not publish at all. */
  public void arrivedForeign() {
    unexpected++;
  }

  public int client() {
    return client;
  }

  public int room() {
    return room;
  }

  /** Whether every message scheduled for the room has arrived. */
  public boolean isComplete() {
    return firstCopies == schedule.messagesInRoom(room);
  }

  TrackLog track(int publisher) {
    return tracks[publisher];
  }

  List<Connection> connections() {
    return connections;
  }

  List<Gap> gaps() {
    return gaps;
  }

  Epoch epoch(int index) {
    return epochs.get(index);
  }

  /** The epoch in which the run ended. */
  Epoch lastEpoch() {
    return epochs.get(epochs.size() - 1);
  }

  long unexpected() {
    return unexpected;
  }

  Delays delays() {
    return delays;
  }
}
