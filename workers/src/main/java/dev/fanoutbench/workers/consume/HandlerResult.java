package dev.fanoutbench.workers.consume;

/** The result of passing a job to the handler. */
public sealed interface HandlerResult {
  /** The handler returned. */
  record Done() implements HandlerResult {}

  /** The handler threw, and the delivery counts. */
  record Failed(String error) implements HandlerResult {}

  /** The worker gave up waiting for an outage to end, and the delivery does not count. */
  record Postponed() implements HandlerResult {}
}
