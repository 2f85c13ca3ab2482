package dev.fanoutbench.testbed.jobs;

/** How the producer gets a job to Redis. */
public enum ProducerMode {
  /** Sends to Redis, with no database. */
  DIRECT,
  /** Commits to its database, and then sends to Redis. */
  DUAL_WRITE,
  OUTBOX
}
