package dev.fanoutbench.workers.api;

import dev.fanoutbench.support.EnumNames;

/** How jobs get from producers to workers. Both sides must use the same transport. */
public enum Transport {
  /** A stream, with blocking reads. */
  STREAM,
  /** A stream that is read when a Pub/Sub message announces a job, and otherwise at each poll. */
  WAKE_UP,
  /** A Pub/Sub channel. Every subscribed worker gets every job, and nothing is stored. */
  PUBSUB;

  /** Returns the name that the command line uses. */
  @Override
  public String toString() {
    return EnumNames.of(this);
  }
}
