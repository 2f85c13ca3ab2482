package dev.fanoutbench.workers.tools;

/**
 * Calculates a stream's memory from the way Redis stores it, for servers that will not measure it.
 * It assumes the default {@code stream-node-max-bytes} and {@code stream-node-max-entries}, and
 * jemalloc.
 */
final class StreamLayout {
  private static final long NODE_MAX_BYTES = 4096;
  private static final long NODE_MAX_ENTRIES = 100;

  /** An entry's flags, ID and lengths. */
  private static final long ENTRY_OVERHEAD_BYTES = 12;

  /** A node's header, with the name of the one field. */
  private static final long NODE_HEADER_BYTES = 24;

  /** A node's share of the radix tree. */
  private static final long INDEX_BYTES = 48;

  private StreamLayout() {}

  static double bytesPerEntry(long payloadBytes) {
    long entryBytes = payloadBytes + ENTRY_OVERHEAD_BYTES;
    long perNode =
        Math.max(1, Math.min(NODE_MAX_ENTRIES, (NODE_MAX_BYTES - NODE_HEADER_BYTES) / entryBytes));
    long nodeBytes = allocated(NODE_HEADER_BYTES + perNode * entryBytes) + INDEX_BYTES;
    return (double) nodeBytes / (double) perNode;
  }

  /** jemalloc has four sizes between one power of two and the next. */
  private static long allocated(long bytes) {
    long step = Long.highestOneBit(bytes) / 4;
    return (bytes + step - 1) / step * step;
  }
}
