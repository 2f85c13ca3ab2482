package dev.fanoutbench.impl.api;

import dev.fanoutbench.support.EnumNames;

/** What a publisher does when Redis does not answer. Retries keep the order, and end after 5 s. */
public enum Retry {
  /** Reports the outcome as unknown. */
  NEVER,
  /** Sends the text again, which publishes it twice if only the answer was lost. */
  BLIND,
  /** Sends the text again under an ID that Redis remembers, at the cost of a short-lived key. */
  DEDUPLICATED;

  /** The name on the command line. */
  @Override
  public String toString() {
    return EnumNames.of(this);
  }
}
