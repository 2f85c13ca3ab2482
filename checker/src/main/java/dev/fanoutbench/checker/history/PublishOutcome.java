package dev.fanoutbench.checker.history;

/** What a publisher learned about one message. */
public enum PublishOutcome {
  /** No reply came, so the message may or may not have been published. */
  UNKNOWN,
  ACKNOWLEDGED,
  FAILED
}
