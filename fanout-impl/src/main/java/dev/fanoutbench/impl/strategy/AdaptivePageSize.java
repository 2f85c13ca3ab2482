package dev.fanoutbench.impl.strategy;

/**
 * How many entries to ask Redis for. Redis limits a reply by entries and memory runs out by bytes,
 * so this starts small, doubles while pages come back full and light, and shrinks for heavy ones.
 */
final class AdaptivePageSize {
  private static final int FIRST_ENTRIES = 4;

  private final int maxEntries;
  private final long targetBytes;
  private int entries;

  AdaptivePageSize(int maxEntries, long targetBytes) {
    this.maxEntries = maxEntries;
    this.targetBytes = targetBytes;
    this.entries = Math.min(FIRST_ENTRIES, maxEntries);
  }

  int entries() {
    return entries;
  }

  /** Learns from a page that held so many entries and bytes. */
  void adapt(int gotEntries, long gotBytes) {
    if (gotEntries > 0) {
      long fitting = Math.max(1, targetBytes * gotEntries / Math.max(1, gotBytes));
      long wanted = gotEntries >= entries ? 2L * entries : entries;
      entries = (int) Math.min(maxEntries, Math.min(wanted, fitting));
    }
  }
}
