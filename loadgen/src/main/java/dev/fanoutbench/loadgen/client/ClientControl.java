package dev.fanoutbench.loadgen.client;

import java.util.BitSet;

/** What a fault can make the clients of a run do. They are numbered from 0. Thread-safe. */
public interface ClientControl {
  int size();

  /** These clients read no faster than this, or with 0 not at all, until the result is run. */
  Runnable slowDown(BitSet who, long bytesPerSecond);

  /** These clients hang up. When the result is run, they all come back at once. */
  Runnable sendAway(BitSet who);
}
