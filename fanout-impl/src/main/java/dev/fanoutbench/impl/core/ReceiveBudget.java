package dev.fanoutbench.impl.core;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Bounds, over all clients, the bytes that were received and cannot be passed on yet: unfinished
 * requests and texts, and texts that wait for Redis. Past the limit, it evicts the client that has
 * held bytes for longest, so that clients which stall cannot keep others out. It spares those that
 * hold less than half the average. Thread-safe.
 */
public final class ReceiveBudget {
  /** The reason in the close frame of a client that is evicted. */
  public static final String EXHAUSTED = "the node has no memory left for unpublished texts";

  /** What an account is granted even when nothing is left. */
  private static final int GUARANTEED_BYTES = 512;

  private final long limitBytes;

  /** The accounts that hold bytes and have not been evicted, oldest first. */
  private final Set<ClientShare> holders = new LinkedHashSet<>();

  private long heldBytes;

  /** The bytes of evicted accounts, which their loops have yet to free. */
  private long evictedBytes;

  ReceiveBudget(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** {@code evict} runs on the loop, and must bring the account to zero. */
  public ClientShare share(SocketLoop loop, Runnable evict) {
    return new ClientShare(loop, evict);
  }

  public synchronized long usedBytes() {
    return heldBytes + evictedBytes;
  }

  private synchronized boolean resize(ClientShare share, long bytes) {
    long growth = bytes - share.bytes;
    // A loop reads from many sockets before it gets to its evictions.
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

  /** The bytes of one buffer. Belongs to its loop. */
  public final class ClientShare {
    private final SocketLoop loop;
    private final Runnable evict;
    private long bytes;
    private volatile boolean evicted;

    private ClientShare(SocketLoop loop, Runnable evict) {
      this.loop = loop;
      this.evict = evict;
    }

    /** Says whether the buffer may have this size. It may always shrink. */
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
