package dev.fanoutbench.impl.socket;

import dev.fanoutbench.impl.core.NodeMetrics;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Bounds, over all clients, the memory of frames not yet written to the kernel. A buffer that many
 * sockets share counts once. Past the limit, it aborts the connection that has gone longest without
 * finishing a write; a close frame would only queue behind the rest. Thread-safe.
 */
public final class SendBudget {
  /** The memory that a write takes in a socket's queue, besides its buffer. */
  private static final int WRITE_OVERHEAD_BYTES = 128;

  private final long limitBytes;
  private final NodeMetrics metrics;

  /** The shares with unfinished writes, in the order of their last progress. */
  private final Set<ClientShare> waiting = new LinkedHashSet<>();

  private long usedBytes;

  /** Creates a budget of a quarter of the memory from which buffers are allocated. */
  public SendBudget(long memoryBytes, NodeMetrics metrics) {
    this.limitBytes = memoryBytes / 4;
    this.metrics = metrics;
  }

  public ClientShare share(FrameSender socket) {
    return new ClientShare(socket);
  }

  public synchronized long usedBytes() {
    return usedBytes;
  }

  private synchronized void add(ClientShare share, Buffer buffer) {
    if (share.closed) {
      return;
    }
    usedBytes += WRITE_OVERHEAD_BYTES + (buffer.writes++ == 0 ? buffer.bytes : 0);
    share.unsent.add(buffer);
    waiting.add(share);
    // The last client is left to its own limit, so that a frame of any size can be sent.
    while (usedBytes > limitBytes && waiting.size() > 1) {
      ClientShare slowest = waiting.iterator().next();
      close(slowest);
      metrics.slowClients.increment();
      slowest.socket.loop().execute(slowest.socket::abort);
    }
  }

  private synchronized void removeOldest(ClientShare share) {
    Buffer buffer = share.unsent.poll();
    if (buffer != null) {
      usedBytes -= WRITE_OVERHEAD_BYTES + (--buffer.writes == 0 ? buffer.bytes : 0);
      waiting.remove(share);
      if (!share.unsent.isEmpty()) {
        waiting.add(share);
      }
    }
  }

  private synchronized void close(ClientShare share) {
    share.closed = true;
    while (!share.unsent.isEmpty()) {
      removeOldest(share);
    }
  }

  /** Accounts for the memory of one buffer, which any number of sockets may write. */
  public static final class Buffer {
    private final int bytes;
    private int writes;

    public Buffer(int bytes) {
      this.bytes = bytes;
    }
  }

  /** The unfinished writes of one socket. */
  public final class ClientShare {
    private final FrameSender socket;
    private final Deque<Buffer> unsent = new ArrayDeque<>(0);
    private boolean closed;

    private ClientShare(FrameSender socket) {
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
