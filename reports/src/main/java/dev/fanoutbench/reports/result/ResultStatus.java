package dev.fanoutbench.reports.result;

import java.util.List;

/** The overall status of a result, ordered from best to worst. */
public enum ResultStatus {
  /** Measured, and every expectation held. */
  MET(0),
  /** Measured, and an expectation failed. */
  FAILED(1),
  /** Not valid, or inconclusive. */
  INVALID(3);

  private final int exitCode;

  ResultStatus(int exitCode) {
    this.exitCode = exitCode;
  }

  public static ResultStatus of(List<RunResult> runs) {
    if (!runs.stream().allMatch(RunResult::valid)) {
      return INVALID;
    }
    return runs.stream()
            .flatMap(run -> run.expectations().stream())
            .allMatch(ExpectationResult::held)
        ? MET
        : FAILED;
  }

  public int exitCode() {
    return exitCode;
  }
}
