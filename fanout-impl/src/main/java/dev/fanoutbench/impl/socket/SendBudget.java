package dev.fanoutbench.impl.socket;

import dev.fanoutbench.impl.node.Metrics;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Bounds, over all clients, the memory of frames that the kernel has not taken yet. A buffer that
 * many sockets share counts once. Past the limit, it cuts the connection that has gone longest
 * without finishing a write; a close frame would only wait behind the rest. Thread-safe.
 */
public final class SendBudget {
  /** What a write takes in a socket's queue, besides its buffer. */
  private static final int WRITE_OVERHEAD_BYTES = 128;

  private final long limitBytes;
  private final Metrics metrics;

  /** The accounts with unfinished writes, in the order of their last progress. */
  private final Set<Account> waiting = new LinkedHashSet<>();

  private long usedBytes;

  /** A quarter of the memory that buffers come from is for unsent frames. */
  public SendBudget(long memoryBytes, Metrics metrics) {
    this.limitBytes = memoryBytes / 4;
    this.metrics = metrics;
  }

  public Account account(Endpoint socket) {
    return new Account(socket);
  }

  public synchronized long usedBytes() {
    return usedBytes;
  }

  private synchronized void add(Account account, Buffer buffer) {
    if (account.closed) {
      return;
    }
    usedBytes += WRITE_OVERHEAD_BYTES + (buffer.writes++ == 0 ? buffer.bytes : 0);
    account.unsent.add(buffer);
    waiting.add(account);
    // A single client is left to its own limit, so that a frame of any size can be sent.
    while (usedBytes > limitBytes && waiting.size() > 1) {
      Account slowest = waiting.iterator().next();
      close(slowest);
      metrics.slowClients.increment();
      slowest.socket.loop().execute(slowest.socket::abort);
    }
  }

  private synchronized void removeOldest(Account account) {
    Buffer buffer = account.unsent.poll();
    if (buffer != null) {
      usedBytes -= WRITE_OVERHEAD_BYTES + (--buffer.writes == 0 ? buffer.bytes : 0);
      waiting.remove(account);
      if (!account.unsent.isEmpty()) {
        waiting.add(account);
      }
    }
  }

  private synchronized void close(Account account) {
    account.closed = true;
    while (!account.unsent.isEmpty()) {
      removeOldest(account);
    }
  }

  /** Stands for the memory of frames that any number of sockets write. */
  public static final class Buffer {
    private final int bytes;
    private int writes;

    public Buffer(int bytes) {
      this.bytes = bytes;
    }
  }

  /** The unfinished writes of one socket. */
  public final class Account {
    private final Endpoint socket;
    private final Deque<Buffer> unsent = new ArrayDeque<>(0);
    private boolean closed;

    private Account(Endpoint socket) {
      this.socket = socket;
    }

    public void add(Buffer buffer) {
      SendBudget.this.add(this, buffer);
    }

    public void removeOldest() {
      SendBudget.this.removeOldest(this);
    }

    public void close() {
      SendBudget.this.close(this);
    }
  }
}
