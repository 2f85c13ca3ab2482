package dev.fanoutbench.workers.api;

import dev.fanoutbench.support.EnumNames;

/** How jobs get from producers to workers. Both sides must use the same. */
public enum Transport {
  /** A stream, with blocking reads. */
  STREAM,
  /** A stream, read when a Pub/Sub message says so, or else at each poll. */
  WAKE_UP,
  /** A Pub/Sub channel. Every worker that listens gets every job, and nothing is kept. */
  PUBSUB;

  /** The name on the command line. */
  @Override
  public String toString() {
    return EnumNames.of(this);
  }
}
