package dev.fanoutbench.impl.api;

import dev.fanoutbench.support.EnumNames;

/** Signals that Redis did not acknowledge a publish. */
public final class PublishException extends RuntimeException {
  /** Whether the message may have been published. */
  public enum Outcome {
    /** The message was not published. */
    FAILED,
    /** The message was sent and no reply came, so clients may or may not receive it. */
    UNKNOWN;

    /** Returns the name used in an {@code error} frame. */
    @Override
    public String toString() {
      return EnumNames.of(this);
    }
  }

  private final Outcome outcome;

  public PublishException(Outcome outcome, String reason) {
    super(reason, null, false, false);
    this.outcome = outcome;
  }

  public Outcome outcome() {
    return outcome;
  }
}
