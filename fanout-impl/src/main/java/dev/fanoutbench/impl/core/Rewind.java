package dev.fanoutbench.impl.core;

/** Where delivery continues for a client whose cursor's entry is gone, if older entries remain. */
enum Rewind {
  /** At the stream's oldest entry. */
  OLDEST,
  /** Shortly before the cursor: see {@link ReplayLog#near}. */
  NEAR
}
