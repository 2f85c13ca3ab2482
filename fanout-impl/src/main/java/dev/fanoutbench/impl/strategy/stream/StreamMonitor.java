package dev.fanoutbench.impl.strategy.stream;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanoutbench.impl.strategy.RoomLease;
import dev.fanoutbench.impl.strategy.StreamCleanupPolicy;
import dev.fanoutbench.impl.strategy.StreamInfo;
import dev.fanoutbench.impl.strategy.stream.StreamCheck.Finding;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.KeyTracker;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.support.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link StreamCheck} of one room every second, unless the room is <i>quiet</i>: a check has
 * found it current, and Redis has been watching its key since before that check. Thread-safe.
 */
public final class StreamMonitor {
  /**
   * How many quiet rooms a node checks in a second all the same, for what Redis does not report,
   * such as SWAPDB or a changed ACL. A node with no more rooms than this watches no keys.
   */
  private static final int QUIET_CHECKS_PER_SECOND = 100;

  /** Receives what the monitor finds. No method may block. */
  public interface Listener {
    /** The stream may have entries after the position. */
    void mayBeBehind();

    /** The stream may no longer hold the position. */
    void mayBeLost();

    /** The watch on the key has ended, so the room is not quiet. The next poll checks it. */
    default void watchEnded(KeyTracker.End how) {}
  }

  private final StreamPosition position;
  private final KeyTracker tracker;
  private final CommandPipeline checks;
  private final StreamCheck check;
  private final RoomLease lease;
  private final LongSupplier openRooms;
  private final Listener listener;
  private final AtomicBoolean inFlight = new AtomicBoolean();
  private volatile KeyTracker.@Nullable Watch watch;

  /** The watch under which a check last found the room current. */
  private volatile KeyTracker.@Nullable Watch currentUnder;

  private volatile boolean streamIsEmpty;
  private volatile boolean closed;

  /** Starts anywhere, so that quiet rooms take turns. Belongs to the polling thread. */
  private long polls = ThreadLocalRandom.current().nextInt();

  public StreamMonitor(
      StreamPosition position,
      StreamConnections connections,
      StreamCleanupPolicy cleanup,
      LongSupplier openRooms,
      Listener listener) {
    this.position = position;
    this.tracker = connections.tracker();
    this.checks = connections.checks();
    this.check = new StreamCheck(position, connections);
    this.lease = new RoomLease(position.room(), connections.checks(), cleanup);
    this.openRooms = openRooms;
    this.listener = listener;
  }

  /** Whether a node with this many rooms has Redis watch their keys. */
  static boolean watchesKeys(long openRooms) {
    return openRooms > QUIET_CHECKS_PER_SECOND;
  }

  /** Renews the lease and starts a check, if they are due. One thread calls it every second. */
  public void poll() {
    String id = position.position();
    if (id == null) {
      return;
    }
    long rooms = openRooms.getAsLong();
    lease.renewIfDue(id, !position.isAtMessage(), rooms);
    if (++polls % (1 + (rooms - 1) / QUIET_CHECKS_PER_SECOND) == 0 || !isQuiet()) {
      var unused = check();
    }
  }

  /** Whether the stream ends at the position, and the listener will hear when that changes. */
  boolean isQuiet() {
    KeyTracker.Watch under = currentUnder;
    return under != null && under.isActive();
  }

  /**
   * Starts a new room at the end of its stream with a check, and creates the stream if need be.
   * Completes when that has succeeded or failed. Never blocks.
   */
  CompletableFuture<Void> open() {
    return check().thenCompose(reported -> streamIsEmpty ? createStream() : completedFuture(null));
  }

  /** Starts a check, unless one is in flight. Completes when it has been reported. Never blocks. */
  CompletableFuture<Void> check() {
    CompletableFuture<Void> reported = new CompletableFuture<>();
    if (closed || !inFlight.compareAndSet(false, true)) {
      reported.complete(null);
      return reported;
    }
    Threads.whenDone(
        renewWatch().thenCompose(started -> check.start()),
        finding -> report(finding, reported),
        failure -> report(findingOf(failure), reported));
    return reported;
  }

  public void close() {
    closed = true;
    cancelWatch();
  }

  private CompletableFuture<Void> createStream() {
    cancelWatch();
    return checks.submit(StreamInfo.addFirstEntry(position.key())).thenCompose(reply -> check());
  }

  private CompletableFuture<?> renewWatch() {
    KeyTracker.Watch last = watch;
    if ((last != null && last.isActive()) || !watchesKeys(openRooms.getAsLong())) {
      return completedFuture(null);
    }
    KeyTracker.Watch next = tracker.watch(position.key(), this::watchEnded);
    watch = next;
    if (closed) {
      cancelWatch();
    }
    return next.started();
  }

  private void watchEnded(KeyTracker.End how) {
    if (how == KeyTracker.End.LOST) {
      lease.mayBeLost();
    }
    listener.watchEnded(how);
  }

  private void cancelWatch() {
    KeyTracker.Watch last = watch;
    if (last != null) {
      last.cancel();
    }
  }

  private void report(Finding finding, CompletableFuture<Void> reported) {
    if (finding != Finding.PROBABLY_CURRENT) {
      currentUnder = finding == Finding.CURRENT ? watch : null;
    }
    streamIsEmpty = finding == Finding.EMPTY;
    inFlight.set(false);
    switch (finding) {
      case UNREAD_ENTRIES -> listener.mayBeBehind();
      case POSITION_LOST -> listener.mayBeLost();
      case CURRENT, PROBABLY_CURRENT, EMPTY -> {}
    }
    reported.complete(null);
  }

  /** Returns what a failed check counts as. The read that follows fails too, and tells the room. */
  private static Finding findingOf(Throwable cause) {
    if (cause instanceof RedisFailure failure) {
      return failure.kind() == RedisFailure.Kind.REJECTED
          ? Finding.POSITION_LOST
          : Finding.UNREAD_ENTRIES;
    }
    throw new IllegalStateException("a stream's check failed", cause);
  }
}
