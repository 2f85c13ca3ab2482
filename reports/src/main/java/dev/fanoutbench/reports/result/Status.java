package dev.fanoutbench.reports.result;

import java.util.List;

/** How a comparison came out, from best to worst. */
public enum Status {
  /** Measured, and every expectation held. */
  MET(0),
  /** Measured, and an expectation failed. */
  FAILED(1),
  /** Not valid, or inconclusive. */
  INVALID(3);

  private final int exitCode;

  Status(int exitCode) {
    this.exitCode = exitCode;
  }

  public static Status of(List<Run> runs) {
    if (!runs.stream().allMatch(Run::valid)) {
      return INVALID;
    }
    return runs.stream().flatMap(run -> run.expectations().stream()).allMatch(Verdict::held)
        ? MET
        : FAILED;
  }

  public int exitCode() {
    return exitCode;
  }
}
