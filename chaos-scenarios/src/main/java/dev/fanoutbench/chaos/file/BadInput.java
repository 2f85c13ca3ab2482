package dev.fanoutbench.chaos.file;

/** A mistake in a file or a flag. The message starts with where it is. */
public final class BadInput extends IllegalArgumentException {
  public BadInput(String place, String cause) {
    super(place + ": " + cause);
  }
}
