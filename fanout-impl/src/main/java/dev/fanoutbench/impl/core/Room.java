package dev.fanoutbench.impl.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.impl.format.OutboundFrame;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A room that has clients on this node. Passes its messages to its partitions. */
final class Room implements RoomListener {
  private final String name;
  private final NodeContext context;
  private final Map<RoomPartition.Key, RoomPartition> partitions = new LinkedHashMap<>();
  private @Nullable RoomSubscription subscription;
  private @Nullable String position;
  private boolean live;
  private @Nullable String unavailableReason;
  private @Nullable String readFailure;
  private @Nullable String replayFailure;
  private @Nullable String reported;
  private boolean closed;

  Room(String name, NodeContext context) {
    this.name = name;
    this.context = context;
  }

  void open(MessageSource source) {
    RoomSubscription opened = source.open(this);
    synchronized (this) {
      subscription = opened;
    }
    context.metrics().rooms.increment();
  }

  void close() {
    RoomSubscription opened;
    synchronized (this) {
      context.metrics().unavailableRooms.closed(name);
      closed = true;
      opened = requireNonNull(subscription);
    }
    opened.close();
    context.metrics().rooms.decrement();
  }

  synchronized RoomPartition partitionFor(ClientSession client) {
    return partitions.computeIfAbsent(
        new RoomPartition.Key(client.loop(), client.namesRooms(), client.rewind()),
        key -> new RoomPartition(name, key, context, replayLogFor(key.loop()), position, live));
  }

  synchronized String unavailableReason() {
    return requireNonNullElse(unavailableReason, "Redis did not answer");
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public synchronized void live(@Nullable String from) {
    if (!live) {
      live = true;
      position = position == null ? from : position;
      unavailableReason = null;
      report();
      partitions.values().forEach(partition -> partition.live(from));
    }
  }

  @Override
  public synchronized void unavailable(String reason) {
    unavailableReason = reason;
    report();
    if (live) {
      live = false;
      partitions.values().forEach(RoomPartition::unavailable);
    }
  }

  @Override
  public synchronized void readFailure(@Nullable String reason) {
    readFailure = reason;
    report();
  }

  @Override
  public void deliver(List<OutboundFrame> frames) {
    context.backlog().awaitSpace();
    synchronized (this) {
      position = OutboundFrame.lastId(frames, position);
      for (RoomPartition partition : partitions.values()) {
        partition.offer(frames);
      }
    }
  }

  @Override
  public synchronized CompletableFuture<Void> sent() {
    return CompletableFuture.allOf(
        partitions.values().stream().map(RoomPartition::sent).toArray(CompletableFuture<?>[]::new));
  }

  @Override
  public synchronized CompletableFuture<Void> drained() {
    return CompletableFuture.allOf(
        partitions.values().stream()
            .map(RoomPartition::drained)
            .toArray(CompletableFuture<?>[]::new));
  }

  private @Nullable ReplayLog replayLogFor(SocketLoop loop) {
    ReplayLog replayLog = requireNonNull(subscription).replayLog();
    return replayLog == null ? null : new MonitoredReplayLog(replayLog, loop, this::replayFailure);
  }

  private synchronized void replayFailure(@Nullable String reason) {
    replayFailure = reason;
    report();
  }

  private void report() {
    String reason =
        unavailableReason != null
            ? unavailableReason
            : readFailure != null ? readFailure : replayFailure;
    if (closed || Objects.equals(reason, reported)) {
      return;
    }
    reported = reason;
    if (reason == null) {
      context.metrics().unavailableRooms.recovered(name);
    } else {
      context.metrics().unavailableRooms.failed(name, reason);
    }
  }
}
