package dev.fanoutbench.reports.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a regression gate: whether a candidate is worse than its baseline.
 *
 * @param paired whether the runs of the two sides alternated on one machine
 * @param risk the probability with which each bound of an interval may be wrong
 * @param advice how to reach a decision, if the gate is undecided
 */
public record GateResult(
    Decision decision,
    String baseline,
    String candidate,
    boolean paired,
    double risk,
    List<Check> checks,
    List<String> warnings,
    List<String> advice) {

  /** The decision on one metric, or on the whole gate. */
  public enum Decision {
    PASSED(ResultStatus.MET),
    REGRESSED(ResultStatus.FAILED),
    UNDECIDED(ResultStatus.INVALID);

    private final ResultStatus status;

    Decision(ResultStatus status) {
      this.status = status;
    }

    public ResultStatus status() {
      return status;
    }

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The kind of a metric, which determines the direction of a regression and the pass rule. */
  public enum Kind {
    /** A median or a mean. */
    TIME,
    /** A high percentile. */
    TAIL,
    THROUGHPUT,
    /** A count that should be zero. */
    FLAW;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * One metric, with a value for each run or JMH fork of each side.
   *
   * @param subject the variant or benchmark; empty if there is only one
   */
  public record Figure(
      String subject,
      String metric,
      String unit,
      Kind kind,
      List<Double> baseline,
      List<Double> candidate) {

    public String name() {
      return subject.isEmpty() ? metric : subject + ": " + metric;
    }

    /** Returns the number of runs on the side that has fewer. */
    public int runs() {
      return Math.min(baseline.size(), candidate.size());
    }
  }

  /** How many times worse the candidate is, with the bounds of the confidence interval. */
  public record Interval(double ratio, double low, double high) {}

  /**
   * The decision on one metric.
   *
   * @param worse null with too few runs, or for an error count that is zero on one side
   * @param tolerance 0.2 allows a ratio of 1.2
   * @param required whether the gate can pass only if this check passes
   */
  public record Check(
      Figure figure,
      @Nullable Interval worse,
      double tolerance,
      boolean required,
      Decision decision) {}
}
