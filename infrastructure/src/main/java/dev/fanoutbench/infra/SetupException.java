package dev.fanoutbench.infra;

import java.io.IOException;

/** Something needed for a run could not be set up. The message names the cause, for the user. */
public final class SetupException extends IOException {
  public SetupException(String message) {
    super(message);
  }

  public SetupException(String message, Throwable cause) {
    super(message, cause);
  }
}
