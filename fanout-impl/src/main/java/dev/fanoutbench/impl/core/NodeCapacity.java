package dev.fanoutbench.impl.core;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * The maximum numbers of clients, rooms and connections on a node.
 *
 * @param connections the clients, plus the connections that are in their handshake or are closing
 * @param heapBytes the heap size, of which buffers get fixed shares
 */
public record NodeCapacity(int clients, int rooms, int connections, long heapBytes) {
  /** An idle client takes up to 3.4 KB, so a full node spends a fifth of its heap on clients. */
  private static final int HEAP_BYTES_PER_CLIENT = 16 << 10;

  /**
   * An idle room takes up to 2.2 KB, so a full node spends under a quarter of its heap on rooms.
   */
  private static final int HEAP_BYTES_PER_ROOM = 10 << 10;

  /** A subscription takes a few hundred bytes, which leaves most of this for its messages. */
  private static final int HEAP_BYTES_PER_SUBSCRIPTION = 2 << 10;

  /** Connections allowed beyond the client limit, so that a full node can still send a refusal. */
  private static final int SPARE_CONNECTIONS = 1024;

  private static final int MIN_SPARE_CONNECTIONS = 64;

  /** File descriptors for Redis, the admin port and the JVM. */
  private static final int RESERVED_DESCRIPTORS = 256;

  /** The capacity that fits this JVM's heap. */
  public static final NodeCapacity DEFAULT = forHeap(Runtime.getRuntime().maxMemory());

  public static NodeCapacity forHeap(long heapBytes) {
    int clients = (int) Math.min(heapBytes / HEAP_BYTES_PER_CLIENT, 1 << 30);
    int rooms = (int) Math.min(heapBytes / HEAP_BYTES_PER_ROOM, 1 << 30);
    return new NodeCapacity(clients, rooms, clients + SPARE_CONNECTIONS, heapBytes);
  }

  /** Returns the maximum number of subscriptions, which lets every client and room have one. */
  public int subscriptions() {
    return (int)
        Math.max(
            Math.max(clients, rooms), Math.min(heapBytes / HEAP_BYTES_PER_SUBSCRIPTION, 1 << 30));
  }

  public NodeCapacity withClients(int max) {
    return new NodeCapacity(max, rooms, max + SPARE_CONNECTIONS, heapBytes);
  }

  public NodeCapacity withRooms(int max) {
    return new NodeCapacity(clients, max, connections, heapBytes);
  }

  /** Returns a copy whose clients and connections fit this process's free file descriptors. */
  public NodeCapacity withinDescriptorLimit() {
    return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
            && unix.getMaxFileDescriptorCount() > 0
        ? withinDescriptors(unix.getMaxFileDescriptorCount() - unix.getOpenFileDescriptorCount())
        : this;
  }

  NodeCapacity withinDescriptors(long free) {
    long usable = free - Math.min(RESERVED_DESCRIPTORS, free / 3);
    long forClients = usable - Math.min(MIN_SPARE_CONNECTIONS, usable / 4);
    return new NodeCapacity(
        (int) Math.min(clients, forClients), rooms, (int) Math.min(connections, usable), heapBytes);
  }
}
