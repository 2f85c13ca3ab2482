package dev.fanoutbench.impl.format;

import dev.fanoutbench.support.EnumNames;

/** Why messages may be missing. */
public enum GapReason {
  /** Retention removed entries that the client had not received. */
  TRIMMED,
  /** The stream was deleted, or Redis came back without the cursor's entry. */
  RESET,
  /** The cursor is not of the form that a node issues. */
  BAD_CURSOR,
  /** A message is too large for the node's heap, and was left out. */
  TOO_LARGE;

  @Override
  public String toString() {
    return EnumNames.of(this);
  }
}
