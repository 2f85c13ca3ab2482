package dev.fanoutbench.support;

import static java.util.Objects.requireNonNullElse;

/** Words for an exception that a library threw. */
public final class Failures {
  private Failures() {}

  /** The innermost message, which libraries tend to bury under their own. */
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
