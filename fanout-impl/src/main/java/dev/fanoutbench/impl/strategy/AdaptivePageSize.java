package dev.fanoutbench.impl.strategy;

/**
 * The number of entries to request from Redis. Redis limits a reply by entries, not bytes, so the
 * number starts low, doubles while pages are full and small, and shrinks when they are large.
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

  void startLow() {
    entries = Math.min(FIRST_ENTRIES, entries);
  }

  /** Adjusts the page size after a page with this many entries and bytes. */
  void adapt(int gotEntries, long gotBytes) {
    if (gotEntries > 0) {
      long fitting = Math.max(1, targetBytes * gotEntries / Math.max(1, gotBytes));
      long wanted = gotEntries >= entries ? 2L * entries : entries;
      entries = (int) Math.min(maxEntries, Math.min(wanted, fitting));
    }
  }
}
