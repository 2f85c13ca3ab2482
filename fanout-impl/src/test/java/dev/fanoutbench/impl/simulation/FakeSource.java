package dev.fanoutbench.impl.simulation;

import dev.fanoutbench.impl.core.MessageSource;
import dev.fanoutbench.impl.core.ReplayLog;
import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.core.RoomSubscription;
import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.support.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A node's simulated source. It follows each open room's stream as {@code streams} does. */
final class FakeSource implements MessageSource {
  private static final long RETRY_MICROS = 100_000;

  /**
   * Keeps the node's backlog below the 8 MB at which a delivery blocks the only thread. The node
   * counts a frame once for each of a room's partitions, of which there are up to six here.
   */
  private static final long MAX_UNSENT_BYTES = 1 << 20;

  private final Scheduler scheduler;
  private final Coverage coverage;
  private final String node;
  private final Map<String, FakeStream> streams;
  private final long typicalMicros;
  private final int maxCount;
  private final List<FakeSubscription> subscriptions = new ArrayList<>();
  private long unreachableUntilMicros;
  private long pausedUntilMicros;
  private long unsentBytes;

  FakeSource(Scheduler scheduler, Coverage coverage, String node, Map<String, FakeStream> streams) {
    this.scheduler = scheduler;
    this.coverage = coverage;
    this.node = node;
    this.streams = streams;
    this.typicalMicros = scheduler.typicalDelayMicros();
    this.maxCount = scheduler.oneOf(List.of(1, 3, 16, 512));
  }

  @Override
  public RoomSubscription open(RoomListener room) {
    FakeSubscription subscription = new FakeSubscription(room, streams.get(room.name()));
    subscriptions.add(subscription);
    subscription.stream.watchers().add(subscription.watcher);
    subscription.wake();
    return subscription;
  }

  @Override
  public void close() {}

  /** Starts an outage, in which live reads and replay pages fail. */
  void cutOffFor(long micros) {
    unreachableUntilMicros = scheduler.nowMicros() + micros;
    subscriptions.forEach(FakeSubscription::wake);
  }

  /** Makes the node lag behind the stream, while its replay log still answers. */
  void pauseFor(long micros) {
    pausedUntilMicros = scheduler.nowMicros() + micros;
  }

  boolean isReachable() {
    return scheduler.nowMicros() >= unreachableUntilMicros;
  }

  /** The last entry that the node has read in a room; null if it has read none. */
  Entry position(FakeStream stream) {
    return subscriptions.stream()
        .filter(subscription -> subscription.stream == stream && subscription.position != null)
        .map(subscription -> subscription.position)
        .findFirst()
        .orElse(null);
  }

  boolean holdsNothing() {
    return subscriptions.isEmpty() && unsentBytes == 0;
  }

  private final class FakeSubscription implements RoomSubscription {
    private final RoomListener room;
    private final FakeStream stream;
    private final ReplayLog replayLog;
    private final Runnable watcher = this::wake;
    private Entry position;
    private boolean reading;
    private boolean wokenMeanwhile;
    private boolean closed;

    FakeSubscription(RoomListener room, FakeStream stream) {
      this.room = room;
      this.stream = stream;
      this.replayLog = new FakeReplayLog(scheduler, coverage, node, stream, FakeSource.this);
    }

    @Override
    public ReplayLog replayLog() {
      return replayLog;
    }

    @Override
    public void close() {
      if (closed) {
        throw new AssertionError(node + " closed " + stream.room + " twice");
      }
      closed = true;
      subscriptions.remove(this);
      stream.watchers().remove(watcher);
    }

    private void wake() {
      wokenMeanwhile = reading;
      if (!reading) {
        reading = true;
        scheduler.after(scheduler.delayMicros(typicalMicros), this::read);
      }
    }

    private void read() {
      if (closed) {
        return;
      }
      long pausedMicros = pausedUntilMicros - scheduler.nowMicros();
      if (!isReachable()) {
        room.unavailable("Redis is away");
        scheduler.after(RETRY_MICROS, this::read);
      } else if (pausedMicros > 0) {
        scheduler.after(pausedMicros, this::read);
      } else {
        if (stream.held().isEmpty()) {
          stream.addWithoutData();
        }
        wokenMeanwhile = false;
        List<OutboundFrame> frames = position == null ? List.of() : framesAfterPosition();
        Entry last =
            frames.isEmpty()
                ? stream.held().get(stream.held().size() - 1)
                : stream.everHeld(frames.get(frames.size() - 1).id());
        scheduler.after(scheduler.delayMicros(typicalMicros), () -> deliver(frames, last));
      }
    }

    private List<OutboundFrame> framesAfterPosition() {
      int index = stream.indexOf(position.id);
      if (index >= 0) {
        return stream.read(index + 1, scheduler.between(1, maxCount));
      }
      Entry oldest = stream.held().get(0);
      if (oldest.previous == position) {
        return List.of(oldest.frame);
      }
      coverage.add(Coverage.Path.GAP_IN_LIVE_DELIVERY);
      scheduler.log("%s: its position %s in %s is gone", node, position.id, stream.room);
      return List.of(OutboundFrame.gap(stream.gapReasonFor(position.id)), oldest.frame);
    }

    /** Delivers a read. Like a real reader, it may do so after the room was closed. */
    private void deliver(List<OutboundFrame> frames, Entry last) {
      if (unsentBytes > MAX_UNSENT_BYTES) {
        scheduler.after(RETRY_MICROS, () -> deliver(frames, last));
        return;
      }
      position = last;
      if (!frames.isEmpty()) {
        scheduler.log("%s: delivers %s up to %s", node, stream.room, last.id);
        long bytes = OutboundFrame.sizeOf(frames) + 128L * frames.size();
        unsentBytes += bytes;
        room.deliver(frames);
        Threads.then(room.sent(), sent -> unsentBytes -= bytes);
      }
      room.live(position.id);
      reading = false;
      if (wokenMeanwhile || !frames.isEmpty()) {
        wake();
      }
    }
  }
}
