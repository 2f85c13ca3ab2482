package dev.fanoutbench.reports.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Whether a candidate is worse than its baseline.
 *
 * @param paired whether the runs of the two sides alternated on one machine
 * @param risk the probability with which each bound of an interval may be wrong
 * @param advice what would help, if the gate cannot tell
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

  /** What the evidence shows, of one figure or of all. */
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

  /** Which way a figure gets worse, and what it takes to pass. */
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
   * One figure, with a value for each run or fork of either side.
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

    /** Those of the side that has fewer. */
    public int runs() {
      return Math.min(baseline.size(), candidate.size());
    }
  }

  /** How many times worse the candidate is, with the bounds of that. */
  public record Interval(double ratio, double low, double high) {}

  /**
   * A figure, judged.
   *
   * @param worse none with too few runs, or for a flaw that one side lacks
   * @param tolerance 0.2 allows a ratio of 1.2
   * @param required whether the gate passes only if this does
   */
  public record Check(
      Figure figure,
      @Nullable Interval worse,
      double tolerance,
      boolean required,
      Decision decision) {}
}
