package dev.fanoutbench.impl.api;

import dev.fanoutbench.support.EnumNames;

/** A publish that Redis did not acknowledge. */
public final class PublishException extends RuntimeException {
  /** What is known about the text. */
  public enum Outcome {
    /** It was not published. */
    FAILED,
    /** It was sent and no answer came: clients may or may not get it. */
    UNKNOWN;

    /** The name in an {@code error} frame. */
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
