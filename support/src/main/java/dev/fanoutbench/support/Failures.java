package dev.fanoutbench.support;

import static java.util.Objects.requireNonNullElse;

/** Extracts readable messages from the exceptions that libraries throw. */
public final class Failures {
  private Failures() {}

  /** Returns the message of the root cause, which libraries tend to wrap in their own. */
  public static String rootMessage(Throwable failure) {
    Throwable inner = failure.getCause();
    if (inner == null && failure.getSuppressed().length > 0) {
      inner = failure.getSuppressed()[0];
    }
    return inner != null
        ? rootMessage(inner)
        : requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }
}
