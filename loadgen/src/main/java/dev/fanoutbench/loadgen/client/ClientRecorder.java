package dev.fanoutbench.loadgen.client;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.checker.history.Stay;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.loadgen.record.LatencyRecorder;
import dev.fanoutbench.testbed.payload.Marker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Records one client's connections, and the messages, gaps and probes of each of its subscriptions,
 * whoever holds its connection. Times are those of the run's clock. Belongs to the client's thread.
 */
public final class ClientRecorder {
  /** The allowance for the clock of another shard, by which its messages are due. */
  private static final long CLOCK_MARGIN_NANOS = 50_000_000;

  private final LoadContext context;
  private final LatencyRecorder latencies;
  private final List<Membership> all = new ArrayList<>(1);
  private final List<Membership> active = new ArrayList<>(1);

  /** The latest subscription in each room, of those that are no longer only planned. */
  private final Map<String, Membership> byRoom = new HashMap<>(2);

  private final Membership first;

  /** The log of the connection, if subscriptions share it. */
  private final @Nullable ClientLog sockets;

  private long lastActiveNanos;
  private boolean connected;
  private boolean stopped;

  public ClientRecorder(
      LoadContext context,
      int client,
      Consumer<ClientHistory> archive,
      OrderGraph orders,
      LatencyRecorder latencies) {
    this.context = context;
    this.latencies = latencies;
    Consumer<ClientHistory> segments =
        context.sharesConnections()
            ? segment -> archive.accept(segment.withSockets(List.of(), List.of()))
            : archive;
    for (Subscriptions.Subscription plan : context.subscriptions().of(client)) {
      var log = new ClientLog(client, plan.room(), context.schedule(), segments, orders);
      var membership = new Membership(plan, context.rooms().get(plan.room()), log);
      if (plan.joinNanos() == Subscriptions.FROM_SET_UP) {
        log.setStay(Stay.fromSetUp(all.size(), plan.leaveNanos()));
        activate(membership);
      } else {
        log.setStay(Stay.planned(all.size(), plan.leaveNanos()));
      }
      all.add(membership);
    }
    first = all.get(0);
    sockets =
        context.sharesConnections()
            ? new ClientLog(client, first.plan.room(), context.schedule())
            : null;
  }

  public int client() {
    return first.log.client();
  }

  public int firstRoom() {
    return first.plan.room();
  }

  /** Returns the room of each of the client's subscriptions, past, present or planned. */
  public IntStream plannedRooms() {
    return all.stream().mapToInt(each -> each.plan.room());
  }

  /** Returns the subscriptions that the client wants now. */
  public List<Membership> active() {
    return List.copyOf(active);
  }

  /** Returns the client's latest subscription in a room, unless nothing may come for it. */
  public @Nullable Membership in(String room) {
    Membership latest = byRoom.get(room);
    return latest == null || latest.state == Membership.State.CLOSED ? null : latest;
  }

  /** Whether the client has been in a room, or is. */
  public boolean knows(String room) {
    return byRoom.containsKey(room);
  }

  public boolean isInAllRooms() {
    return connected && active.stream().allMatch(each -> each.subscribed);
  }

  /** Returns the rooms that the client is in, and whose last probe was not of this kind. */
  public IntStream roomsWithout(int probe) {
    return active.stream()
        .filter(each -> each.subscribed && each.lastProbe != probe)
        .mapToInt(each -> each.plan.room());
  }

  /** Whether every message that can be owed has arrived. */
  public boolean isComplete() {
    return active.stream().allMatch(each -> each.log.isComplete());
  }

  /** Returns when the client last joined, received a message, or first saw a kind of probe. */
  public long lastActiveNanos() {
    return lastActiveNanos;
  }

  /** Returns the history of each subscription, or its last segment. Archiving then stops. */
  public List<ClientHistory> histories() {
    if (sockets == null) {
      return List.of(first.log.history());
    }

    ClientHistory own = sockets.history();
    return all.stream()
        .map(
            each ->
                each == first
                    ? each.log.history().withSockets(own.connections(), own.refusals())
                    : each.log.history().withSockets(List.of(), List.of()))
        .toList();
  }

  /** Ignores all further closes and refusals, which the end of the run causes. */
  public void stop() {
    stopped = true;
  }

  /** Records that a connection is up, unless that is known. */
  public void connected(String node, boolean resumed, long nowNanos) {
    if (!connected && sockets != null) {
      sockets.connected(node, resumed, nowNanos);
    }
    connected = true;
  }

  /** Records that the client has asked to join a room. */
  public void joinRequested(Membership room, long nowNanos) {
    if (!room.subscribed) {
      room.requestNanos = Math.min(room.requestNanos, nowNanos);
    }
    room.retryNanos = ClientHistory.NEVER;
    room.firstRequestNanos = Math.min(room.firstRequestNanos, nowNanos);
    if (room.log.stay().optionalFromNanos() == ClientHistory.NEVER) {
      room.log.setStay(room.log.stay().optionalFrom(nowNanos - context.quiet().toNanos()));
    }
  }

  /**
   * Records that the client is in a room on this connection.
   *
   * @param confirmed false if the join has only been sent, so that a new subscription must still
   *     {@link #begin}
   */
  public void subscribed(
      Membership room, String node, boolean resumed, boolean confirmed, long nowNanos) {
    if (room.subscribed || room.state != Membership.State.ACTIVE) {
      return;
    }
    connected(node, resumed, nowNanos);
    room.log.connected(node, resumed, nowNanos);
    room.subscribed = true;
    room.lastProbe = 0;
    room.lastActiveNanos = nowNanos;
    lastActiveNanos = nowNanos;
    if (confirmed || room.hasBegun()) {
      begin(room, nowNanos);
    }
  }

  public void disconnected(CloseReason reason, long nowNanos, long ageNanos) {
    if (!stopped && connected && sockets != null) {
      sockets.disconnected(reason, nowNanos, ageNanos);
    }
    connected = false;
    for (Membership room : active) {
      if (!stopped && room.subscribed) {
        room.log.disconnected(reason, nowNanos, ageNanos);
      }
      room.subscribed = false;
      room.requestNanos = ClientHistory.NEVER;
      room.retryNanos = ClientHistory.NEVER;
    }
  }

  public void refused(String node, CloseReason reason, long nowNanos, long ageNanos) {
    if (!stopped) {
      requireNonNullElse(sockets, first.log).refused(node, reason, nowNanos, ageNanos);
    }
  }

  /** Returns the subscription that a message is for; null if it is for none of this client's. */
  public @Nullable Membership addresseeOf(long identity) {
    if (sockets == null) {
      return first;
    }
    int room = identity == Marker.NONE ? -1 : context.schedule().roomOf(Marker.track(identity));
    return room >= 0 && room < context.rooms().size() ? in(context.rooms().get(room)) : null;
  }

  /** Records the message or probe whose marker starts at {@code at}. Allocates nothing. */
  public void arrived(
      Membership room, long identity, byte[] bytes, int from, int at, int to, long nowNanos) {
    int track = Marker.track(identity);
    int sequence = Marker.sequence(identity);
    if (sockets != null) {
      adjustStay(room, nowNanos);
    }
    if (identity == Marker.NONE) {
      room.log.arrivedForeign();
    } else if (Marker.isProbe(identity)) {
      lastActiveNanos = sequence == room.lastProbe ? lastActiveNanos : nowNanos;
      room.lastProbe = sequence;
    } else if (!context.marker().isIntact(identity, bytes, from, at, to)) {
      lastActiveNanos = nowNanos;
      room.log.arrivedCorrupted();
    } else {
      lastActiveNanos = nowNanos;
      if (room.log.arrived(track, sequence, nowNanos)) {
        room.lastActiveNanos = nowNanos;
        recordLatency(room.log, track, sequence, nowNanos);
      }
    }
  }

  /** Records a message that is for none of the client's subscriptions. A probe is not counted. */
  public void arrivedForeign(long identity) {
    if (identity == Marker.NONE || !Marker.isProbe(identity)) {
      first.log.arrivedForeign();
    }
  }

  /** Records a gap notice for one subscription or, if that is null, for all current ones. */
  public void gap(@Nullable Membership room, String reason, long nowNanos) {
    String text = context.sanitize(reason);
    (room == null ? active : List.of(room)).forEach(each -> each.log.gap(text, nowNanos));
  }

  Membership first() {
    return first;
  }

  /** Returns all subscriptions, in the order of their planned joins. */
  List<Membership> all() {
    return all;
  }

  void activate(Membership room) {
    room.state = Membership.State.ACTIVE;
    active.add(room);
    byRoom.put(room.roomName(), room);
  }

  /** Notes that the server is known to serve a subscription. Its messages are owed from then on. */
  void begin(Membership room, long nowNanos) {
    room.requestNanos = ClientHistory.NEVER;
    if (!room.hasBegun()) {
      long marginNanos = context.slice().assignment().isSharded() ? CLOCK_MARGIN_NANOS : 0;
      room.log.setStay(room.log.stay().owedFrom(nowNanos + marginNanos));
    }
  }

  /** Ends a subscription, which goes into one of the states that follow ACTIVE. */
  void end(Membership room, Membership.State state, long nowNanos) {
    active.remove(room);
    room.state = state;
    room.requestNanos = nowNanos;
    if (state == Membership.State.LEFT) {
      room.log.setStay(room.log.stay().optionalTo(nowNanos + context.quiet().toNanos()));
    }
  }

  /** A message confirms its subscription. After a fault, one of any age may still be in flight. */
  private void adjustStay(Membership room, long nowNanos) {
    if (room.subscribed && room.state == Membership.State.ACTIVE && !room.hasBegun()) {
      begin(room, nowNanos);
    }
    Stay stay = room.log.stay();
    boolean bounded =
        stay.optionalFromNanos() != Long.MIN_VALUE || stay.optionalToNanos() != ClientHistory.NEVER;
    if (bounded && context.clock().faults().begun() > 0) {
      room.log.setStay(stay.optionalFrom(Long.MIN_VALUE).optionalTo(ClientHistory.NEVER));
    }
  }

  /** Only this shard's messages have a latency: the others were due by another clock. */
  private void recordLatency(ClientLog log, int track, int sequence, long nowNanos) {
    if (context.slice().publishes(track)) {
      long dueNanos = context.schedule().dueNanos(track, sequence);
      latencies.record(dueNanos, log.causeFromNanos(dueNanos), nowNanos);
    }
  }
}
