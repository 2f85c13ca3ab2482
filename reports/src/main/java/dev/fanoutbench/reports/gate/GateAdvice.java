package dev.fanoutbench.reports.gate;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.reports.result.GateResult.Check;
import dev.fanoutbench.reports.result.GateResult.Decision;
import dev.fanoutbench.reports.result.GateResult.Interval;
import dev.fanoutbench.reports.stats.RatioEstimate;
import java.util.ArrayList;
import java.util.List;

/** Suggests how an undecided gate could reach a decision. */
record GateAdvice(GateSamples samples, List<Check> checks) {
  private static final int MAX_RUNS = 100;

  /** A safety factor on the estimated runs, without which a retry would fail half of the time. */
  private static final double HEADROOM = 1.5;

  List<String> sentences() {
    List<Check> undecided =
        checks.stream()
            .filter(check -> check.required() && check.decision() == Decision.UNDECIDED)
            .toList();
    List<String> sentences = new ArrayList<>();
    if (!samples.blockers().isEmpty()) {
      sentences.add("The gate cannot pass while measurements are missing: see the warnings.");
    }
    if (undecided.stream().anyMatch(check -> check.figure().runs() < RatioEstimate.MIN_RUNS)) {
      sentences.add("A gate needs at least " + describeRuns(RatioEstimate.MIN_RUNS) + ".");
      return sentences;
    }
    undecided.stream()
        .filter(check -> check.worse() != null)
        .max(comparingDouble(GateAdvice::runsNeeded))
        .map(this::remedy)
        .ifPresent(sentences::add);
    return sentences;
  }

  private String remedy(Check hardest) {
    double needed = runsNeeded(hardest);
    String name = hardest.figure().name();
    return needed > MAX_RUNS
        ? "For %s, the noise is too great or the slowdown too near the tolerance for more runs to settle it. Use a quieter machine, longer runs or another tolerance."
            .formatted(name)
        : "About %s should settle %s. Longer runs or a quieter machine help too."
            .formatted(describeRuns((int) needed), name);
  }

  private String describeRuns(int runs) {
    return samples.paired()
        ? runs + " valid pairs (--pairs " + runs + ")"
        : runs + " valid runs a side (run --repeat " + runs + ", or bench -f " + runs + ")";
  }

  /** Estimates the runs needed for a decision. An interval narrows with their square root. */
  private static double runsNeeded(Check check) {
    Interval worse = requireNonNull(check.worse());
    double limit = 1 + check.tolerance();
    double bound = worse.ratio() > limit ? worse.low() : worse.high();
    double excess = Math.log(bound / worse.ratio()) / Math.log(limit / worse.ratio());
    return Math.ceil(HEADROOM * check.figure().runs() * excess * excess);
  }
}
