package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.OutboundFrame;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The past messages of one room. */
public interface ReplayLog {
  /** The maximum size of a page, unless its first entry alone is larger. */
  int PAGE_BYTES = 64 << 10;

  /**
   * Reads the next page after the cursor. If the cursor's own entry is gone, the page starts with a
   * gap and continues from the oldest retained entry.
   */
  CompletableFuture<Page> after(String cursor);

  /**
   * Like {@link #after}, but if the cursor's own entry is gone, delivery may continue from shortly
   * before it, and so repeat fewer entries.
   */
  default CompletableFuture<Page> near(String cursor) {
    return after(cursor);
  }

  /** Whether one entry ID is later than another. */
  boolean isAfter(String id, String other);

  /** Consecutive frames. {@code last} is true if the log held nothing after them. */
  record Page(List<OutboundFrame> frames, boolean last) {}
}
