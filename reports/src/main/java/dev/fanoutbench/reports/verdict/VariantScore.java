package dev.fanoutbench.reports.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.summary.Cost;
import dev.fanoutbench.reports.summary.VariantRuns;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The metrics by which a {@link VariantSelection} ranks one variant. Lower is always better.
 *
 * @param notAcceptedShare the share of the offered publishes that was refused, or neither answered
 *     nor delivered
 * @param lostShare the share of the owed messages or jobs that was lost, corrupted or not done
 * @param anomalyShare the duplicated, out-of-order and unexpected items per owed item
 * @param errorCounts every error count of the variant, as a share or as a mean per run
 */
record VariantScore(
    String name,
    VariantRuns variant,
    double notAcceptedShare,
    double lostShare,
    double anomalyShare,
    List<Double> errorCounts,
    Map<Cost, Double> costs) {
  /** A run with fewer timed deliveries has no meaningful p99. */
  static final int MIN_SAMPLES = 500;

  /** Steady-state latency represents a run only if it covers this share of the deliveries. */
  private static final double MIN_STEADY_SHARE = 0.25;

  /** Latencies within this factor of each other count as equal. */
  private static final double TIE_FACTOR = 1.1;

  // A p99 that is higher by both margins in every run is slower without a significance test.
  private static final double DECISIVE_FACTOR = 3;
  private static final double DECISIVE_MS = 50;

  /** How long after a fault's recovery publishers may still be reconnecting. */
  private static final double RECONNECT_MS = 2000;

  static VariantScore of(VariantRuns variant) {
    Tally totals = variant.totals();
    double owed = (double) Math.max(1, totals.owed());
    double offered = (double) Math.max(1, variant.offered());
    double runs = variant.runs().size();
    double unaccepted = (double) variant.notAccepted() / offered;
    double undone = unfinishedJobs(variant);
    List<Double> counts =
        new ArrayList<>(
            List.of(
                unaccepted,
                (double) variant.unanswered() / offered,
                (double) totals.needlessGaps() / runs,
                pendingEntries(variant) / runs,
                undone / owed));
    Stream.of(
            totals.lost(),
            totals.lostSilently(),
            variant.corrupted(),
            totals.duplicated(),
            totals.outOfOrder(),
            totals.unexpected())
        .forEach(count -> counts.add((double) count / owed));
    Map<Cost, Double> costs = new EnumMap<>(Cost.class);
    Stream.of(Cost.values()).forEach(cost -> costs.put(cost, cost.of(variant)));
    // A corrupted copy is already among the lost, unless an intact one came too.
    double lost = (double) Math.max(totals.lost(), variant.corrupted()) + undone;
    return new VariantScore(
        variant.name(),
        variant,
        unaccepted,
        Math.min(1, lost / owed),
        (double) (totals.duplicated() + totals.outOfOrder() + totals.unexpected()) / owed,
        counts,
        costs);
  }

  int runs() {
    return variant.runs().size();
  }

  double cost(Cost cost) {
    return requireNonNull(costs.get(cost));
  }

  /** Returns the share of offered messages that did not arrive, whether accepted or not. */
  double missedShare() {
    return notAcceptedShare + lostShare - notAcceptedShare * lostShare;
  }

  /** Returns the share of publishes that were due while a fault could have stopped them. */
  double faultExposure() {
    if (variant.effectiveSettings().hasOnlyClientFaults()) {
      return 0;
    }
    double exposedMs =
        variant.runs().stream()
            .flatMap(run -> run.faults().stream())
            .mapToDouble(
                fault ->
                    Math.max(
                            fault.endMs() - fault.atMs(),
                            requireNonNullElse(fault.recoveryMs(), 0.0))
                        + RECONNECT_MS)
            .sum();
    double endMs = variant.effectiveSettings().publishingEndMs();
    return exposedMs
        / Math.max(
            1,
            variant.runs().stream()
                .mapToDouble(run -> Double.isNaN(endMs) ? run.lengthMs() : endMs)
                .sum());
  }

  /** Whether this variant is no worse than another in any shared metric, and better in one. */
  boolean dominates(VariantScore other) {
    boolean better = false;
    for (int i = 0; i < errorCounts.size(); i++) {
      if (errorCounts.get(i) > other.errorCounts.get(i)) {
        return false;
      }
      better |= errorCounts.get(i) < other.errorCounts.get(i);
    }
    boolean steady = isMostlySteady() && other.isMostlySteady();
    for (Cost cost : Cost.values()) {
      if (steady || (cost != Cost.STEADY_P50 && cost != Cost.STEADY_P99)) {
        if (cost(cost) > other.cost(cost)) {
          return false;
        }
        better |= cost(cost) < other.cost(cost);
      }
    }
    return better;
  }

  /** Whether this variant is clearly slower. A lower median does not make up for a higher tail. */
  boolean isSlowerThan(VariantScore other, int comparisons) {
    List<Cost> latencies = comparableLatencies(other);
    return latencies.stream()
            .filter(Cost::isTail)
            .allMatch(tail -> other.cost(tail) <= TIE_FACTOR * cost(tail))
        && latencies.stream()
            .filter(cost -> cost(cost) > TIE_FACTOR * other.cost(cost))
            .map(cost -> CostDifference.of(cost, this, other, comparisons))
            .anyMatch(
                difference ->
                    difference.isClearlyHigher()
                        || (difference.cost().isTail()
                            && difference.isAlwaysHigherBy(DECISIVE_FACTOR, DECISIVE_MS)));
  }

  /** Returns the latency metrics for which both variants have enough samples. */
  List<Cost> comparableLatencies(VariantScore other) {
    if (!hasEnoughSamples() || !other.hasEnoughSamples()) {
      return List.of();
    }
    return hasFaults() && isMostlySteady() && other.isMostlySteady()
        ? List.of(Cost.STEADY_P50, Cost.STEADY_P99, Cost.P99)
        : List.of(Cost.P50, Cost.P99);
  }

  boolean hasEnoughSamples() {
    return variant.runs().stream().allMatch(run -> run.latencyMs().count() >= MIN_SAMPLES);
  }

  /** Counts the entries that workers never acknowledged; 0 unless the workload is jobs. */
  static double pendingEntries(VariantRuns variant) {
    return (double)
        variant.sum(run -> run.jobs() == null ? 0 : run.jobs().streams().pendingEntries());
  }

  boolean hasFaults() {
    return variant.runs().stream().anyMatch(run -> !run.faults().isEmpty());
  }

  private boolean isMostlySteady() {
    return variant.runs().stream()
        .allMatch(
            run ->
                (double) run.latencySteadyMs().count()
                    >= Math.max(MIN_SAMPLES, MIN_STEADY_SHARE * (double) run.latencyMs().count()));
  }

  /** Counts the jobs that were left pending, or were dead-lettered though they were not poison. */
  private static double unfinishedJobs(VariantRuns variant) {
    long poison = Math.round(variant.effectiveSettings().number("poison-jobs"));
    long undone = 0;
    for (RunResult run : variant.runs()) {
      JobStatistics jobs = run.jobs();
      if (jobs != null) {
        undone += jobs.fates().stillPending() + Math.max(0, jobs.fates().deadLettered() - poison);
      }
    }
    return (double) undone;
  }
}
