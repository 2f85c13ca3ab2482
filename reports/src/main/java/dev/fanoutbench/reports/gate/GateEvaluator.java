package dev.fanoutbench.reports.gate;

import dev.fanoutbench.reports.result.GateResult;
import dev.fanoutbench.reports.result.GateResult.Check;
import dev.fanoutbench.reports.result.GateResult.Decision;
import dev.fanoutbench.reports.result.GateResult.Figure;
import dev.fanoutbench.reports.result.GateResult.Interval;
import dev.fanoutbench.reports.result.GateResult.Kind;
import dev.fanoutbench.reports.stats.InterimAnalysis;
import dev.fanoutbench.reports.stats.RatioEstimate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Evaluates a gate at one interim analysis. A metric is decided once its whole confidence interval
 * lies on one side of the tolerance.
 */
public record GateEvaluator(GateSamples samples, GateCriteria criteria, InterimAnalysis analysis) {
  /** Returns the result, or empty if the gate is undecided and another analysis will follow. */
  public Optional<GateResult> evaluate() {
    List<Check> checks = samples.figures().stream().map(this::check).toList();
    Decision decision = decision(checks);
    if (decision == Decision.UNDECIDED && !analysis.isLast()) {
      return Optional.empty();
    }
    return Optional.of(
        new GateResult(
            decision,
            samples.baseline(),
            samples.candidate(),
            samples.paired(),
            analysis.risk(),
            checks,
            Stream.concat(samples.blockers().stream(), samples.warnings().stream()).toList(),
            decision == Decision.UNDECIDED
                ? new GateAdvice(samples, checks).sentences()
                : List.of()));
  }

  private Decision decision(List<Check> checks) {
    if (checks.stream().anyMatch(check -> check.decision() == Decision.REGRESSED)) {
      return Decision.REGRESSED;
    }
    return samples.blockers().isEmpty() && checks.stream().noneMatch(this::blocksPass)
        ? Decision.PASSED
        : Decision.UNDECIDED;
  }

  /** An optional check that looks bad also blocks a pass, as long as more pairs could decide it. */
  private boolean blocksPass(Check check) {
    boolean looksBad = check.worse() != null && check.worse().ratio() > 1 + check.tolerance();
    return check.decision() == Decision.UNDECIDED
        && (check.required() || (looksBad && !analysis.isLast()));
  }

  private Check check(Figure figure) {
    boolean isTail = figure.kind() == Kind.TAIL;
    double tolerance = isTail ? criteria.p99Tolerance() : criteria.tolerance();
    boolean required = !isTail || criteria.p99Required();
    if (figure.runs() < RatioEstimate.MIN_RUNS) {
      return new Check(figure, null, tolerance, required, Decision.UNDECIDED);
    }
    return switch (figure.kind()) {
      case TIME, TAIL ->
          checkRatio(figure, figure.candidate(), figure.baseline(), tolerance, required);
      case THROUGHPUT ->
          checkRatio(figure, figure.baseline(), figure.candidate(), tolerance, required);
      case FLAW -> checkErrorCount(figure, tolerance);
    };
  }

  private Check checkErrorCount(Figure figure, double tolerance) {
    if (figure.candidate().stream().allMatch(count -> count == 0)) {
      return new Check(figure, null, tolerance, true, Decision.PASSED);
    }
    if (figure.baseline().stream().anyMatch(count -> count > 0)) {
      return checkRatio(
          figure, plusOne(figure.candidate()), plusOne(figure.baseline()), tolerance, false);
    }
    // An intermittent error may still appear in a later run of the baseline.
    boolean certain = analysis.isLast() || figure.candidate().stream().allMatch(count -> count > 0);
    return new Check(
        figure, null, tolerance, true, certain ? Decision.REGRESSED : Decision.UNDECIDED);
  }

  private Check checkRatio(
      Figure figure,
      List<Double> numerators,
      List<Double> denominators,
      double tolerance,
      boolean required) {
    RatioEstimate ratio =
        samples.paired()
            ? RatioEstimate.paired(numerators, denominators)
            : RatioEstimate.unpaired(numerators, denominators);
    // Any one subject can fail the gate, so the lower bounds share the risk. A pass needs them all.
    long subjects = samples.figures().stream().map(Figure::subject).distinct().count();
    Interval worse =
        new Interval(
            ratio.estimate(),
            ratio.low(analysis.risk() / (double) subjects),
            ratio.high(analysis.risk()));
    Decision decision =
        worse.low() > 1 + tolerance
            ? Decision.REGRESSED
            : worse.high() <= 1 + tolerance ? Decision.PASSED : Decision.UNDECIDED;
    return new Check(figure, worse, tolerance, required, decision);
  }

  /** Adds one to each count, because zero has no logarithm. */
  private static List<Double> plusOne(List<Double> counts) {
    return counts.stream().map(count -> count + 1).toList();
  }
}
