package dev.fanoutbench.chaos.config;

/** A mistake in a file or a flag. The message starts with its location. */
public final class BadInputException extends IllegalArgumentException {
  private final String reason;

  public BadInputException(String place, String reason) {
    super(place + ": " + reason);
    this.reason = reason;
  }

  /** Returns the message without its location. */
  public String reason() {
    return reason;
  }
}
