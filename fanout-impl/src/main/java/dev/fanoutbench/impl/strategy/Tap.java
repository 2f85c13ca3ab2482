package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.Inlet;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.redis.Session;

/**
 * One room's part in the work of a {@link Reader}. Belongs to that reader's thread, unless noted.
 */
abstract class Tap {
  final Inlet room;
  final String key;

  private volatile Runnable wakeReader = () -> {};
  private volatile boolean ready;
  private volatile boolean closed;

  Tap(Inlet room) {
    this.room = room;
    this.key = Keys.room(room.name());
  }

  /** Does whatever must precede reading, at first and after any trouble. Throws if Redis fails. */
  abstract void prepare(Session session);

  /** Called about once a second on a timer's thread. Never blocks. */
  abstract void poll();

  /** Frees what the room holds. {@code forGood} is false when the whole node stops. */
  abstract void release(Session session, boolean forGood);

  /** Has the reader call {@link #prepare} before it reads this room again. Any thread may. */
  final void needsPreparing() {
    ready = false;
    wakeReader.run();
  }

  /**
   * Reports that a command of {@link Read#once} failed for this room, which is then prepared again.
   * A call of {@code once} that reports no failure counts as a success.
   */
  final void readFailed(RedisFailure failure) {
    needsPreparing();
  }

  /** Any thread may call this. */
  final void close() {
    closed = true;
    wakeReader.run();
  }

  final boolean isReady() {
    return ready;
  }

  final boolean isClosed() {
    return closed;
  }

  final void attach(Runnable wake) {
    wakeReader = wake;
  }

  final void tryPrepare(Session session) {
    try {
      ready = true;
      prepare(session);
    } catch (RedisFailure failure) {
      ready = false;
      room.unavailable(failure.reason());
    }
  }
}
