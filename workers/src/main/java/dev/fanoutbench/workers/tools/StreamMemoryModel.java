package dev.fanoutbench.workers.tools;

/**
 * Calculates a stream's memory from the way Redis stores it, for streams that cannot be measured.
 * It assumes jemalloc.
 *
 * @param nodeMaxBytes {@code stream-node-max-bytes}, where 0 sets no limit
 * @param nodeMaxEntries {@code stream-node-max-entries}, where 0 sets no limit
 */
record StreamMemoryModel(long nodeMaxBytes, long nodeMaxEntries) {
  static final StreamMemoryModel DEFAULT = new StreamMemoryModel(4096, 100);

  /** A new node is allocated at this size, and is shrunk to fit only once it is full. */
  private static final long PREALLOCATED_BYTES = 4096;

  /** Redis's own limit on a node. */
  private static final long LARGEST_NODE_BYTES = 1 << 30;

  /** The key, the stream's header and the root of its radix tree. */
  private static final long KEY_BYTES = 200;

  /** A node's share of the radix tree. */
  private static final long INDEX_BYTES = 56;

  /** A node's header, with the name of the one field. */
  private static final long NODE_HEADER_BYTES = 21;

  private static final long FIELD_NAME_BYTES = 4;

  /** An entry's flags, sequence number and count of elements. */
  private static final long ENTRY_OVERHEAD_BYTES = 6;

  /** A node's number of entries, and their size in bytes. */
  private record Node(long entries, long bytes) {}

  long bytes(long entries, double rate, long payloadBytes) {
    Node full = fill(entries, rate, payloadBytes);
    long fullNodes = (entries - 1) / full.entries;
    Node last = fill(entries - fullNodes * full.entries, rate, payloadBytes);
    long preallocated = Math.min(PREALLOCATED_BYTES, maxBytes());
    return KEY_BYTES
        + fullNodes * (allocated(full.bytes) + INDEX_BYTES)
        + allocated(Math.max(preallocated, last.bytes))
        + INDEX_BYTES;
  }

  /** Returns a node that is filled with as many of the entries as fit. */
  private Node fill(long entries, double rate, long payloadBytes) {
    long maxEntries = nodeMaxEntries == 0 ? entries : Math.min(entries, nodeMaxEntries);
    long count = 0;
    long bytes = NODE_HEADER_BYTES;
    do {
      long sinceFirstMillis = (long) ((double) count * 1000 / rate);
      bytes += ENTRY_OVERHEAD_BYTES + integerBytes(sinceFirstMillis) + stringBytes(payloadBytes);
      count++;
    } while (count < maxEntries && bytes + FIELD_NAME_BYTES + payloadBytes < maxBytes());
    return new Node(count, bytes);
  }

  private long maxBytes() {
    return nodeMaxBytes == 0 ? LARGEST_NODE_BYTES : Math.min(LARGEST_NODE_BYTES, nodeMaxBytes);
  }

  /** Returns an integer's size in a listpack, including the length that follows each element. */
  private static long integerBytes(long value) {
    return value < 1 << 7 ? 2 : value < 1 << 12 ? 3 : value < 1 << 15 ? 4 : value < 1 << 23 ? 5 : 6;
  }

  /** Returns a string's size in a listpack, including the lengths before and after it. */
  private static long stringBytes(long length) {
    long encoded = length + (length < 1 << 6 ? 1 : length < 1 << 12 ? 2 : 5);
    return encoded + (encoded < 1 << 7 ? 1 : encoded < 1 << 14 ? 2 : 3);
  }

  /** Rounds up to a jemalloc size class. There are four from one power of two to the next. */
  private static long allocated(long bytes) {
    long step = Long.highestOneBit(bytes) / 4;
    return (bytes + step - 1) / step * step;
  }
}
