package dev.fanoutbench.impl.core;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Bounds, over all clients, the bytes that were received and cannot be passed on yet: incomplete
 * requests and messages, and messages that wait for Redis. Past the limit, it evicts the client
 * that has held bytes longest, so that stalled clients cannot keep others out. It skips clients
 * that hold less than half the average. Thread-safe.
 */
public final class ReceiveBudget {
  /** The close reason that an evicted client gets. */
  public static final String EXHAUSTED = "the node has no memory left for unpublished texts";

  /** The size to which a share may grow even when the budget is exhausted. */
  private static final int GUARANTEED_BYTES = 512;

  private final long limitBytes;

  /** The shares that hold bytes and have not been evicted, oldest first. */
  private final Set<ClientShare> holders = new LinkedHashSet<>();

  private long heldBytes;

  /** The bytes of evicted shares, which their loops have not yet freed. */
  private long evictedBytes;

  ReceiveBudget(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** Returns a new, empty share. {@code evict} runs on the loop, and must resize it to zero. */
  public ClientShare share(SocketLoop loop, Runnable evict) {
    return new ClientShare(loop, evict);
  }

  public synchronized long usedBytes() {
    return heldBytes + evictedBytes;
  }

  private synchronized boolean resize(ClientShare share, long bytes) {
    long growth = bytes - share.bytes;
    // Evictions lag, as a loop first reads from many sockets, so growth also has a hard limit.
    if (growth > 0 && bytes > GUARANTEED_BYTES && usedBytes() + growth > limitBytes * 3 / 2) {
      return false;
    }
    share.bytes = bytes;
    if (share.evicted) {
      evictedBytes += growth;
    } else {
      heldBytes += growth;
      holders.add(share);
    }
    if (bytes == 0) {
      holders.remove(share);
      share.evicted = false;
    }
    while (heldBytes > limitBytes) {
      evictOne();
    }
    return true;
  }

  private void evictOne() {
    long large = heldBytes / holders.size() / 2;
    ClientShare victim =
        holders.stream().filter(holder -> holder.bytes >= large).findFirst().orElseThrow();
    holders.remove(victim);
    heldBytes -= victim.bytes;
    evictedBytes += victim.bytes;
    victim.evicted = true;
    victim.loop.execute(victim::evictUnlessFreed);
  }

  /** One buffer's share of the budget. Belongs to the buffer's loop. */
  public final class ClientShare {
    private final SocketLoop loop;
    private final Runnable evict;
    private long bytes;
    private volatile boolean evicted;

    private ClientShare(SocketLoop loop, Runnable evict) {
      this.loop = loop;
      this.evict = evict;
    }

    /** Resizes the share, or returns false if the budget forbids that. Shrinking always works. */
    public boolean resize(long newBytes) {
      return newBytes == bytes || ReceiveBudget.this.resize(this, newBytes);
    }

    private void evictUnlessFreed() {
      if (evicted) {
        evict.run();
      }
    }
  }
}
