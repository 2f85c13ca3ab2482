package dev.fanoutbench.testbed.jobs;

/** How the producer gets a job to Redis. */
public enum ProducerMode {
  /** With no database. */
  DIRECT,
  /** It commits to its database, and then sends. */
  DUAL_WRITE,
  OUTBOX
}
