package dev.fanoutbench.impl.socket;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Bounds a server's TCP connections. At the limit the server stops accepting, and aborts
 * connections that are in their handshake or are closing, oldest first. Thread-safe.
 */
public final class ConnectionLimit {
  /** How long a server waits before it tries to accept again. */
  public static final Duration RETRY_DELAY = Duration.ofMillis(20);

  private static final Logger LOG = LoggerFactory.getLogger(ConnectionLimit.class);

  /** The time that a connection has for its handshake or its close, even at the limit. */
  private static final long GRACE_NANOS = MILLISECONDS.toNanos(500);

  private static final int MAX_EVICTIONS_AT_ONCE = 128;
  private static final long WARNING_INTERVAL_NANOS = MINUTES.toNanos(1);

  private final int max;

  /** The connections that are in their handshake or closing, and since when, oldest first. */
  private final Map<Slot, Long> evictable = new LinkedHashMap<>();

  private int open;
  private long nextWarningNanos = System.nanoTime();

  public ConnectionLimit(int max) {
    this.max = max;
  }

  /** Counts a connection that was just accepted. {@code abort} may be run on any thread. */
  public synchronized Slot add(Runnable abort) {
    open++;
    Slot slot = new Slot(abort);
    evictable.put(slot, System.nanoTime());
    return slot;
  }

  public synchronized int open() {
    return open;
  }

  /** Whether the server may accept now. If not, starts to evict connections. */
  public boolean mayAccept() {
    if (open() < max) {
      return true;
    }
    evictOlderThan(GRACE_NANOS, MAX_EVICTIONS_AT_ONCE);
    return false;
  }

  /** Evicts connections after a failed accept, which usually means that descriptors ran out. */
  public void acceptFailed(IOException failure) {
    if (isWarningDue()) {
      LOG.warn("Cannot accept connections, and will keep trying: {}", failure.getMessage());
    }
    evictOlderThan(GRACE_NANOS, MAX_EVICTIONS_AT_ONCE);
  }

  /** Aborts every connection that is in its handshake or is closing. */
  public void abortEvictable() {
    evictOlderThan(0, Integer.MAX_VALUE);
  }

  private void evictOlderThan(long ageNanos, int maxCount) {
    List<Slot> oldest;
    synchronized (this) {
      long now = System.nanoTime();
      oldest =
          evictable.entrySet().stream()
              .takeWhile(since -> now - since.getValue() >= ageNanos)
              .limit(maxCount)
              .map(Map.Entry::getKey)
              .toList();
      oldest.forEach(evictable::remove);
    }
    oldest.forEach(slot -> slot.abort.run());
  }

  private synchronized boolean isWarningDue() {
    boolean due = System.nanoTime() - nextWarningNanos >= 0;
    if (due) {
      nextWarningNanos = System.nanoTime() + WARNING_INTERVAL_NANOS;
    }
    return due;
  }

  /** One connection, as counted against the limit. */
  public final class Slot {
    private final Runnable abort;
    private boolean released;

    private Slot(Runnable abort) {
      this.abort = abort;
    }

    void setEvictable(boolean mayBeEvicted) {
      synchronized (ConnectionLimit.this) {
        if (mayBeEvicted && !released) {
          evictable.putIfAbsent(this, System.nanoTime());
        } else {
          evictable.remove(this);
        }
      }
    }

    /** Records that the connection's descriptor is closed. */
    public void release() {
      synchronized (ConnectionLimit.this) {
        if (!released) {
          released = true;
          evictable.remove(this);
          open--;
        }
      }
    }
  }
}
