package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.OutboundFrame;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The past messages of one room. */
public interface ReplayLog {
  /** The size of a page, unless its first entry alone is larger. */
  int PAGE_BYTES = 64 << 10;

  /**
   * The next entries after the cursor. If the cursor's own entry is gone, the page starts with a
   * gap and goes on from the oldest entry held.
   */
  CompletableFuture<Page> after(String cursor);

  /** Whether one entry ID is later than another. */
  boolean isAfter(String id, String other);

  /** Consecutive frames; {@code last} if the archive held nothing beyond them. */
  record Page(List<OutboundFrame> frames, boolean last) {}
}
