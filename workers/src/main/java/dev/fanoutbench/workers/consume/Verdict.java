package dev.fanoutbench.workers.consume;

/** What came of giving a job to the handler. */
public sealed interface Verdict {
  /** The handler returned. */
  record Done() implements Verdict {}

  /** The handler threw, and the delivery counts. */
  record Failed(String error) implements Verdict {}

  /** The worker gave up waiting for an outage to end, and the delivery does not count. */
  record Postponed() implements Verdict {}
}
