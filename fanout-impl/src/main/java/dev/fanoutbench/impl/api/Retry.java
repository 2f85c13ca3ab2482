package dev.fanoutbench.impl.api;

import dev.fanoutbench.support.EnumNames;

/** What a publisher does when Redis does not reply. Retries preserve order, and stop after 5 s. */
public enum Retry {
  /** Reports the outcome as unknown. */
  NEVER,
  /** Resends the message, which publishes it twice if only the reply was lost. */
  BLIND,
  /** Resends the message with an ID that Redis deduplicates, at the cost of a short-lived key. */
  DEDUPLICATED;

  /** Returns the name used on the command line. */
  @Override
  public String toString() {
    return EnumNames.of(this);
  }
}
