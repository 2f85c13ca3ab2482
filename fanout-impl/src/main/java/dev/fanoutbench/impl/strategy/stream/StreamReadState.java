package dev.fanoutbench.impl.strategy.stream;

import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.strategy.RoomReadState;
import dev.fanoutbench.impl.strategy.StreamCleanupPolicy;
import dev.fanoutbench.redis.KeyTracker;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/**
 * The state of a room that is read with XREAD. While it is parked, it reads a page whenever Redis
 * reports a change, and returns to a reader if changes come often or anything goes wrong.
 */
public final class StreamReadState extends RoomReadState implements StreamMonitor.Listener {
  /** A room whose changes are closer together than this is cheaper in a blocking read. */
  private static final Duration BUSY_INTERVAL = Duration.ofSeconds(1);

  final StreamPosition position;
  private final StreamMonitor monitor;
  private final PagePermits pagePermits;

  /** The position from which the reader's current XREAD started. */
  String readFrom = EntryId.ZERO;

  private volatile boolean hasChanged;
  private volatile long changedAtNanos;

  /** Whether the last change was left to a reader for want of a {@link PagePermits permit}. */
  private volatile boolean gotNoPermit;

  StreamReadState(
      RoomListener room,
      StreamPosition position,
      StreamConnections connections,
      StreamCleanupPolicy cleanup,
      LongSupplier openRooms,
      PagePermits pagePermits) {
    super(room);
    this.position = position;
    this.pagePermits = pagePermits;
    this.monitor = new StreamMonitor(position, connections, cleanup, openRooms, this);
  }

  @Override
  public void prepare(RoutingSession session) {
    position.verify(session);
  }

  /** Checks the stream, as a blocked XREAD misses its deletion and then ignores lower IDs. */
  @Override
  public void poll() {
    monitor.poll();
  }

  @Override
  public boolean isQuiet() {
    return monitor.isQuiet() && !hasJustChanged();
  }

  @Override
  public Unread unread() {
    if (gotNoPermit && hasJustChanged()) {
      return Unread.RECENT_ENTRIES;
    }
    return hasChanged ? Unread.BACKLOG : Unread.NOTHING;
  }

  /** Does nothing, since {@link #end} frees the room's resources whether it has a reader or not. */
  @Override
  public void release(RoutingSession session, boolean roomClosed) {}

  /**
   * Prepares a room that starts out parked. Completes when it is quiet, or has gone to a reader.
   */
  CompletableFuture<Void> open() {
    return monitor.open().thenRun(this::unparkUnlessWatched);
  }

  /** Closes the room. Thread-safe. */
  void end() {
    close();
    monitor.close();
    position.close();
  }

  /** Unparks the room. In a reader, the blocked XREAD finds new entries by itself. */
  @Override
  public void mayBeBehind() {
    if (position.position() == null) {
      requestPreparation();
    } else {
      unpark();
    }
  }

  @Override
  public void mayBeLost() {
    requestPreparation();
  }

  @Override
  public void watchEnded(KeyTracker.End how) {
    if (position.position() == null) {
      return; // The room is still opening, and will find that it is not watched.
    }
    boolean busy = hasJustChanged();
    changedAtNanos = System.nanoTime();
    hasChanged = true;
    gotNoPermit = false;
    if (busy || how == KeyTracker.End.LOST) {
      unpark();
    } else if (isParked()) {
      readChange();
    }
  }

  /** Reads a page, and sends it before the next watch starts, so that its messages do not wait. */
  private void readChange() {
    if (pagePermits.tryAcquire()) {
      Threads.whenDone(
          position.readShortPage().whenComplete((progress, failure) -> pagePermits.release()),
          this::checkAfterPage,
          this::pageFailed);
    } else {
      gotNoPermit = true;
      unpark();
    }
  }

  private void checkAfterPage(StreamPosition.Progress progress) {
    if (progress == StreamPosition.Progress.CURRENT) {
      Threads.then(
          room.sent().thenCompose(sent -> monitor.check()), reported -> unparkUnlessWatched());
    } else {
      unpark();
    }
  }

  private void unparkUnlessWatched() {
    if (!monitor.isQuiet() && !isClosed()) {
      mayBeBehind();
    }
  }

  /** Leaves a failure of Redis to the reader, which meets it too, and retries and reports it. */
  private void pageFailed(Throwable cause) {
    if (cause instanceof RedisFailure) {
      unpark();
    } else {
      Threads.report(cause);
    }
  }

  private boolean hasJustChanged() {
    return hasChanged && System.nanoTime() - changedAtNanos < BUSY_INTERVAL.toNanos();
  }
}
