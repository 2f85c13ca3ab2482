package dev.fanoutbench.testbed.run;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Collects the warnings of one run, and records whether the run is valid. Thread-safe. */
public final class RunWarnings {
  private static final int MAX_WARNINGS = 50;

  private final Set<String> warnings = new LinkedHashSet<>();
  private final Set<String> subjects = new HashSet<>();
  private final UnaryOperator<String> masker;
  private boolean valid = true;

  public RunWarnings() {
    this(UnaryOperator.identity());
  }

  /** {@code masker} masks the secrets in each warning. */
  public RunWarnings(UnaryOperator<String> masker) {
    this.masker = masker;
  }

  /** Adds a warning that leaves the run valid. */
  public synchronized void warn(String warning) {
    if (warnings.size() < MAX_WARNINGS) {
      warnings.add(masker.apply(warning));
    }
  }

  /** Like {@link #warn}, but keeps only the first warning about a subject. */
  public synchronized void warnOnce(String subject, String warning) {
    if (subjects.add(subject)) {
      warn(warning);
    }
  }

  /** Adds a warning, and marks the run invalid. */
  public synchronized void invalidate(String warning) {
    if (valid || warnings.size() < MAX_WARNINGS) {
      warnings.add(masker.apply(warning));
    }
    valid = false;
  }

  /** Adds a warning even if the limit on warnings has been reached. */
  public synchronized void warnAlways(String warning) {
    warnings.add(masker.apply(warning));
  }

  /** Returns a copy that later warnings do not change. */
  public synchronized RunWarnings snapshot() {
    RunWarnings copy = new RunWarnings(masker);
    copy.warnings.addAll(warnings);
    copy.valid = valid;
    return copy;
  }

  public synchronized boolean valid() {
    return valid;
  }

  public synchronized List<String> warnings() {
    return List.copyOf(warnings);
  }
}
