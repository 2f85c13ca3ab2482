package dev.fanoutbench.chaos.config;

/** A mistake in a file or a flag. The message starts with where it is. */
public final class BadInputException extends IllegalArgumentException {
  public BadInputException(String place, String cause) {
    super(place + ": " + cause);
  }
}
