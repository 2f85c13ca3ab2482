package dev.fanoutbench.impl.strategy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.RoutingSession;
import org.jspecify.annotations.Nullable;

/**
 * One room's state in a {@link ReaderThread}. Belongs to that thread, unless noted. A quiet room
 * may be <i>parked</i>: it leaves its reader, and is given to a reader again when it needs one.
 */
public abstract class RoomReadState implements RoomPoller.Polled {
  /** One failed read is normal: a connection was lost, or another room in the read caused it. */
  private static final int FAILURES_UNTIL_READ_ALONE = 2;

  private static final int FAILURES_UNTIL_REPORTED = 3;

  /** How much of a room's stream the node may not have read. */
  public enum Unread {
    NOTHING,
    /** The entries since a change that Redis has just reported. */
    RECENT_ENTRIES,
    /** Any number of entries. */
    BACKLOG
  }

  public final RoomListener room;
  public final String key;

  /** The key as every read sends it. */
  final byte[] keyBytes;

  private volatile Runnable wakeReader = () -> {};

  /** Returns the room to a reader. Null unless the room is parked. Guarded by this. */
  private @Nullable Runnable returnToReader;

  private volatile boolean ready;
  private volatile boolean closed;
  private @Nullable RedisFailure currentFailure;

  private boolean deferred;
  private int failuresInARow;
  private long failedAtNanos;

  public RoomReadState(RoomListener room) {
    this.room = room;
    this.key = RoomKeys.room(room.name());
    this.keyBytes = key.getBytes(UTF_8);
  }

  /** Prepares the room for reading, at first and after any failure. Throws if Redis fails. */
  public abstract void prepare(RoutingSession session);

  /** Whether the room has nothing unread, and will notice its next change without a reader. */
  public boolean isQuiet() {
    return false;
  }

  /** Returns what may be unread when the room comes to its reader. */
  public Unread unread() {
    return Unread.NOTHING;
  }

  /** Frees the room's resources. {@code roomClosed} is false when the whole node stops. */
  public abstract void release(RoutingSession session, boolean roomClosed);

  /** Makes the reader call {@link #prepare} before it reads this room again. Thread-safe. */
  public final void requestPreparation() {
    ready = false;
    unpark();
    wakeReader.run();
  }

  /** Returns the room to a reader, if it is parked. Thread-safe. */
  public final void unpark() {
    Runnable action;
    synchronized (this) {
      action = returnToReader;
      returnToReader = null;
    }
    if (action != null) {
      action.run();
    }
  }

  /** Thread-safe. */
  public final synchronized boolean isParked() {
    return returnToReader != null;
  }

  /**
   * Parks the room if it is quiet and in good order. Whatever ends that state then takes the lock
   * in {@link #unpark} or {@link #isParked}, so no change is missed in between.
   */
  final synchronized boolean tryPark(Runnable returnToReader) {
    if (closed || !ready || failuresInARow > 0 || !isQuiet()) {
      return false;
    }
    this.returnToReader = returnToReader;
    return true;
  }

  /**
   * Reports that a command of {@link BatchRead#readOnce} failed for this room, which is then
   * prepared again. A call of {@code once} that reports no failure counts as a success.
   */
  final void readFailed(RedisFailure failure) {
    currentFailure = failure;
    requestPreparation();
  }

  /**
   * Reports that this call of {@link BatchRead#readOnce} skips the room: no success, no failure.
   */
  final void readDeferred() {
    deferred = true;
  }

  /**
   * Ends a call of {@link BatchRead#readOnce}, and tells the room when reads keep failing or
   * recover.
   *
   * @param disconnected whether the reader itself closed the connection, which is no Redis failure
   */
  final void readEnded(boolean disconnected) {
    RedisFailure failure = currentFailure;
    currentFailure = null;
    if (deferred) {
      deferred = false;
    } else if (failure == null) {
      if (failuresInARow == FAILURES_UNTIL_REPORTED) {
        room.readFailure(null);
      }
      failuresInARow = 0;
    } else if (!disconnected) {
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

  /**
   * Parks a new room, which prepares itself, and calls {@link #requestPreparation} if it cannot.
   */
  final synchronized void parkUnprepared(Runnable returnToReader) {
    this.returnToReader = returnToReader;
    ready = true;
  }

  /** Marks the room as closed, for its reader to release. A parked room has none. Thread-safe. */
  public final void close() {
    closed = true;
    wakeReader.run();
  }

  final boolean isReady() {
    return ready;
  }

  @Override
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
