package dev.fanoutbench.workers.consume;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.LongPredicate;

/**
 * The IDs of jobs that are done but not yet acknowledged. They are kept through an outage.
 * Thread-safe, so that another thread can send them while a slow job runs.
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

  /** Sends the acknowledgements in the same round trip as a read. */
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

  /** Sends the acknowledgements if the oldest is overdue and no other thread holds the lock. */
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
