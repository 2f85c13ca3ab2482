package dev.fanoutbench.testbed.ledger;

/** What a publisher learned about one message. */
public enum Outcome {
  /** No answer came, so it may or may not have been published. */
  UNKNOWN,
  ACKNOWLEDGED,
  FAILED
}
