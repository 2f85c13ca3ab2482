package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.RoutingSession;
import org.jspecify.annotations.Nullable;

/**
 * One room's part in the work of a {@link ReaderThread}. Belongs to that reader's thread, unless
 * noted.
 */
public abstract class RoomReadState {
  /** One failed read is ordinary: a connection was lost, or another room in it was at fault. */
  private static final int FAILURES_UNTIL_READ_ALONE = 2;

  private static final int FAILURES_UNTIL_REPORTED = 3;

  public final RoomListener room;
  public final String key;

  private volatile Runnable wakeReader = () -> {};
  private volatile boolean ready;
  private volatile boolean closed;
  private @Nullable RedisFailure currentFailure;
  private boolean deferred;
  private int failuresInARow;
  private long failedAtNanos;

  public RoomReadState(RoomListener room) {
    this.room = room;
    this.key = RoomKeys.room(room.name());
  }

  /** Does whatever must precede reading, at first and after any trouble. Throws if Redis fails. */
  public abstract void prepare(RoutingSession session);

  /** Called about once a second on a timer's thread. Never blocks. */
  public abstract void poll();

  /** Frees what the room holds. {@code forGood} is false when the whole node stops. */
  public abstract void release(RoutingSession session, boolean forGood);

  /** Has the reader call {@link #prepare} before it reads this room again. Any thread may. */
  public final void needsPreparing() {
    ready = false;
    wakeReader.run();
  }

  /**
   * Reports that a command of {@link BatchRead#once} failed for this room, which is then prepared
   * again. A call of {@code once} that reports no failure counts as a success.
   */
  final void readFailed(RedisFailure failure) {
    currentFailure = failure;
    needsPreparing();
  }

  /** Reports that this call of {@link BatchRead#once} leaves the room out, and so shows nothing. */
  final void readDeferred() {
    deferred = true;
  }

  /**
   * Ends a call of {@link BatchRead#once}, and tells the room when reads keep failing or work
   * again.
   *
   * @param cut whether the reader itself has closed the connection, which is no fault of Redis
   */
  final void readEnded(boolean cut) {
    RedisFailure failure = currentFailure;
    currentFailure = null;
    if (deferred) {
      deferred = false;
    } else if (failure == null) {
      if (failuresInARow == FAILURES_UNTIL_REPORTED) {
        room.readFailure(null);
      }
      failuresInARow = 0;
    } else if (!cut) {
      failedAtNanos = System.nanoTime();
      failuresInARow = Math.min(failuresInARow + 1, FAILURES_UNTIL_REPORTED);
      if (failuresInARow == FAILURES_UNTIL_REPORTED) {
        room.readFailure(failure.reason());
      }
    }
  }

  /** Whether the room needs a command of its own, so that it cannot fail the reads of others. */
  final boolean keepsFailing() {
    return failuresInARow >= FAILURES_UNTIL_READ_ALONE;
  }

  /** Any thread may call this. */
  public final void close() {
    closed = true;
    wakeReader.run();
  }

  final boolean isReady() {
    return ready;
  }

  public final boolean isClosed() {
    return closed;
  }

  final void attach(Runnable wake) {
    wakeReader = wake;
  }

  final void tryPrepare(RoutingSession session) {
    if (keepsFailing() && System.nanoTime() - failedAtNanos < RedisClient.RETRY_DELAY.toNanos()) {
      return;
    }
    try {
      ready = true;
      prepare(session);
    } catch (RedisFailure failure) {
      ready = false;
      room.unavailable(failure.reason());
    }
  }
}
