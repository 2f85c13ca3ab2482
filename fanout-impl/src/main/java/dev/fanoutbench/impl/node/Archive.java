package dev.fanoutbench.impl.node;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The past messages of one room. */
public interface Archive {
  /**
   * Up to {@code limit} entries after the cursor. If the cursor's own entry is gone, the page
   * starts with a gap and goes on from the oldest entry held.
   */
  CompletableFuture<Page> after(String cursor, int limit);

  /** Whether one entry ID is later than another. */
  boolean isAfter(String id, String other);

  /** Consecutive frames; {@code last} if the archive held nothing beyond them. */
  record Page(List<Frame> frames, boolean last) {}
}
