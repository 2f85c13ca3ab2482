package dev.fanoutbench.workers.consume;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.LongPredicate;

/**
 * The jobs that are done and not yet acknowledged. They outlast an outage. Thread-safe, so that
 * they need not wait for a slow job behind them.
 */
final class PendingAcks {
  private final List<String> ids = new ArrayList<>();
  private final Lock lock = new ReentrantLock();
  private long oldestNanos;

  void add(String id) {
    lock.lock();
    try {
      oldestNanos = ids.isEmpty() ? System.nanoTime() : oldestNanos;
      ids.add(id);
    } finally {
      lock.unlock();
    }
  }

  /** Acknowledges them in the round trip of a read. */
  ReadBatch sendWith(Function<List<String>, ReadBatch> read) {
    lock.lock();
    try {
      return read.apply(ids);
    } finally {
      lock.unlock();
    }
  }

  void send(GroupMember member) {
    lock.lock();
    try {
      member.acknowledge(ids);
      ids.clear();
    } finally {
      lock.unlock();
    }
  }

  /** Unless another thread is at it. */
  void sendIfOverdue(GroupMember member, LongPredicate isOverdue) {
    if (lock.tryLock()) {
      try {
        if (isOverdue.test(System.nanoTime() - oldestNanos)) {
          send(member);
        }
      } finally {
        lock.unlock();
      }
    }
  }
}
