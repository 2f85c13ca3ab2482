package dev.fanoutbench.chaos.run;

import java.io.IOException;

/**
 * Abandons a run that is too short for its restarts. Its {@link DurationFit} has a longer duration
 * by then.
 */
public final class RunTooShortException extends IOException {
  private static final long serialVersionUID = 1;

  RunTooShortException(String message) {
    super(message);
  }
}
