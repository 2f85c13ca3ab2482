package dev.fanoutbench.chaos.config;

/** A mistake in a file or a flag. The message starts with its location. */
public final class BadInputException extends IllegalArgumentException {
  public BadInputException(String place, String cause) {
    super(place + ": " + cause);
  }
}
