package dev.fanoutbench.reports.verdict;

import dev.fanoutbench.reports.result.ExpectationResult;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.stats.RatioEstimate;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * Selects the variants to recommend among those that ran under the same load and faults. They are
 * narrowed by the share of offered messages that they missed, then by anomalies (duplicated,
 * reordered or unexpected messages), and then by their costs.
 *
 * @param all all variants, whatever their status
 * @param finalists the variants that did best on the {@code basis}
 * @param picks the finalists that no other variant beats; only these are recommended
 */
record VariantSelection(
    Basis basis, List<VariantScore> all, List<VariantScore> finalists, List<VariantScore> picks) {
  /** Shares within this factor of the lowest count as equal. */
  private static final double TIE_FACTOR = 1.25;

  /** The share of publishes by which variants under the same fault may differ by chance. */
  private static final double CHANCE_MARGIN = 0.0025;

  /** A killed producer takes no jobs, and its restarts can differ in length by this factor. */
  private static final double RESTART_SPREAD = 2;

  /** A variant that misses more than this, beyond what faults explain, is never recommended. */
  private static final double MAX_MISSED = 0.1;

  /** The criterion that separates the finalists from the rest, or why there are none. */
  enum Basis {
    /** Fewer than two variants were measured, or none met its expectations. */
    NOTHING_TO_COMPARE,
    /** The finalist alone met its expectations. */
    EXPECTATIONS,
    /** The finalists missed nothing, and others did. */
    NO_LOSS,
    /** All missed something, and the finalists the least. */
    LEAST_LOSS,
    /** No variant missed anything, and the finalists had the fewest anomalies. */
    FLAWS,
    /** Only latency distinguishes the variants. */
    SPEED,
    EXACTLY_ONCE,
    IN_ORDER,
    ACKNOWLEDGED
  }

  static VariantSelection among(List<VariantScore> all) {
    VariantSelection undecided =
        new VariantSelection(Basis.NOTHING_TO_COMPARE, all, List.of(), List.of());
    if (undecided.valid().size() < 2 || undecided.eligible().isEmpty()) {
      return undecided;
    }
    return all.get(0).variant().runs().get(0).jobs() == null
        ? undecided.selectForMessages()
        : undecided.selectForJobs();
  }

  /** Returns the variants with a valid measurement. */
  List<VariantScore> valid() {
    return filter(all, each -> each.variant().status() != ResultStatus.INVALID);
  }

  /** Returns the variants that are valid and met their expectations. */
  List<VariantScore> eligible() {
    return filter(all, each -> each.variant().status() == ResultStatus.MET);
  }

  int comparisons() {
    return eligible().size() - 1;
  }

  boolean isRepeated() {
    return eligible().stream().allMatch(each -> each.runs() >= RatioEstimate.MIN_RUNS);
  }

  /** Returns the eligible variants that lost nothing and refused only what the faults explain. */
  List<VariantScore> lossless() {
    double unavoidable = unavoidableShare();
    double allowed = unavoidable == 0 ? 0 : TIE_FACTOR * unavoidable + CHANCE_MARGIN;
    return filter(eligible(), each -> each.lostShare() == 0 && each.notAcceptedShare() <= allowed);
  }

  /** Whether even the best of the finalists missed too much to be recommended. */
  boolean missesTooMuch() {
    double unavoidable = unavoidableShare();
    return finalists.stream().allMatch(each -> each.missedShare() - unavoidable > MAX_MISSED);
  }

  /**
   * Whether a variant that failed an expectation did better than a finalist: in every metric, or in
   * its missed share while it had stricter expectations.
   */
  static boolean outperforms(VariantScore failed, VariantScore finalist) {
    if (failed.variant().status() != ResultStatus.FAILED) {
      return false;
    }
    Set<String> held = expectations(finalist, true);
    return failed.dominates(finalist)
        || (finalist.lostShare() > 0
            && TIE_FACTOR * failed.missedShare() < finalist.missedShare()
            && expectations(failed, false).stream().noneMatch(held::contains));
  }

  private VariantSelection selectForMessages() {
    List<VariantScore> eligible = eligible();
    List<VariantScore> safe = lossless();
    if (safe.isEmpty()) {
      VariantSelection selection =
          decide(
              eligible.size() == 1 ? Basis.EXPECTATIONS : Basis.LEAST_LOSS,
              nearLowest(leastMissing(), VariantScore::anomalyShare));
      // A variant that gave no valid measurement may be the one that loses nothing.
      return selection.missesTooMuch() || valid().size() < all.size()
          ? selection.withoutPicks()
          : selection;
    }
    List<VariantScore> clean = nearLowest(safe, VariantScore::anomalyShare);
    if (eligible.size() == 1) {
      return decide(Basis.EXPECTATIONS, clean);
    }
    if (safe.size() < eligible.size()) {
      return decide(Basis.NO_LOSS, clean);
    }
    if (clean.size() < eligible.size()) {
      return decide(Basis.FLAWS, clean);
    }
    VariantSelection selection = decide(Basis.SPEED, clean);
    return isRepeated() && fastest(eligible).size() < eligible.size()
        ? selection
        : selection.withoutPicks();
  }

  private VariantSelection selectForJobs() {
    Predicate<VariantScore> once =
        each -> each.lostShare() == 0 && each.variant().totals().duplicated() == 0;
    List<VariantScore> exact = filter(lossless(), once);
    if (exact.isEmpty()) {
      double unavoidable = unavoidableShare();
      List<VariantScore> leastMissing = leastMissing();
      exact =
          filter(
              eligible(),
              once.and(each -> each.missedShare() - unavoidable <= MAX_MISSED)
                  .and(
                      each ->
                          leastMissing.contains(each)
                              || each.notAcceptedShare() <= RESTART_SPREAD * unavoidable));
    }
    List<VariantScore> ordered = filterIfAny(exact, each -> each.anomalyShare() == 0);
    List<VariantScore> finalists =
        filterIfAny(ordered, each -> VariantScore.pendingEntries(each.variant()) == 0);
    if (exact.size() < valid().size()) {
      return decide(
          exact.size() == eligible().size() && exact.size() == 1 && filter(valid(), once).size() > 1
              ? Basis.EXPECTATIONS
              : Basis.EXACTLY_ONCE,
          finalists);
    }
    if (ordered.size() < exact.size()) {
      return decide(Basis.IN_ORDER, finalists);
    }
    return finalists.size() < ordered.size() ? decide(Basis.ACKNOWLEDGED, finalists) : this;
  }

  private VariantSelection decide(Basis decisive, List<VariantScore> best) {
    List<VariantScore> measured = valid();
    List<VariantScore> unbeaten =
        filter(
            best,
            each ->
                measured.stream()
                    .noneMatch(other -> other.dominates(each) || outperforms(other, each)));
    List<VariantScore> quickest = fastest(best);
    List<VariantScore> both = filter(unbeaten, quickest::contains);
    return new VariantSelection(
        decisive, all, best, both.isEmpty() && decisive != Basis.SPEED ? fastest(unbeaten) : both);
  }

  private VariantSelection withoutPicks() {
    return new VariantSelection(basis, all, finalists, List.of());
  }

  /** Returns the given variants that are not clearly slower than another of them. */
  List<VariantScore> fastest(List<VariantScore> scores) {
    int comparisons = comparisons();
    return filter(
        scores, each -> scores.stream().noneMatch(other -> each.isSlowerThan(other, comparisons)));
  }

  private List<VariantScore> leastMissing() {
    double unavoidable = unavoidableShare();
    return nearLowest(eligible(), each -> each.missedShare() - unavoidable);
  }

  /** Returns the lowest not-accepted share if the faults' length can explain it, or else 0. */
  private double unavoidableShare() {
    List<VariantScore> measured = valid();
    double common = measured.stream().mapToDouble(VariantScore::notAcceptedShare).min().orElse(0);
    return measured.stream().anyMatch(each -> common <= each.faultExposure()) ? common : 0;
  }

  private static Set<String> expectations(VariantScore score, boolean held) {
    return score.variant().runs().stream()
        .flatMap(run -> run.expectations().stream())
        .filter(expectation -> expectation.held() == held)
        .map(ExpectationResult::expectation)
        .collect(Collectors.toSet());
  }

  private static List<VariantScore> nearLowest(
      List<VariantScore> scores, ToDoubleFunction<VariantScore> share) {
    double lowest = Math.max(0, scores.stream().mapToDouble(share).min().orElse(0));
    return filter(scores, each -> share.applyAsDouble(each) <= TIE_FACTOR * lowest);
  }

  private static List<VariantScore> filterIfAny(
      List<VariantScore> scores, Predicate<VariantScore> test) {
    return scores.stream().anyMatch(test) ? filter(scores, test) : scores;
  }

  static List<VariantScore> filter(List<VariantScore> scores, Predicate<VariantScore> test) {
    return scores.stream().filter(test).toList();
  }
}
