package dev.fanoutbench.testbed.run;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What the harness has to say about one run. Thread-safe. */
public final class RunDiagnostics {
  private static final int MAX_REMARKS = 50;

  private final Set<String> remarks = new LinkedHashSet<>();
  private final UnaryOperator<String> censor;
  private boolean valid = true;

  public RunDiagnostics() {
    this(UnaryOperator.identity());
  }

  /** {@code censor} takes secrets out of each remark. */
  public RunDiagnostics(UnaryOperator<String> censor) {
    this.censor = censor;
  }

  /** Something that a reader should know, though the numbers stand. */
  public synchronized void warn(String remark) {
    if (remarks.size() < MAX_REMARKS) {
      remarks.add(censor.apply(remark));
    }
  }

  /** Something that spoils the numbers. */
  public synchronized void invalidate(String remark) {
    if (valid || remarks.size() < MAX_REMARKS) {
      remarks.add(censor.apply(remark));
    }
    valid = false;
  }

  /** A warning that is kept even if the limit on remarks has been reached. */
  public synchronized void warnAlways(String remark) {
    remarks.add(censor.apply(remark));
  }

  /** A copy that later remarks here do not change. */
  public synchronized RunDiagnostics snapshot() {
    RunDiagnostics copy = new RunDiagnostics(censor);
    copy.remarks.addAll(remarks);
    copy.valid = valid;
    return copy;
  }

  public synchronized boolean valid() {
    return valid;
  }

  public synchronized List<String> all() {
    return List.copyOf(remarks);
  }
}
