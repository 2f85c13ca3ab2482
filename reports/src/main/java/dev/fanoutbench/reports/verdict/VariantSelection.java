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
 * Which variants to pick among some that met the same load and faults. They are narrowed by what
 * they missed of what was offered, then by their lesser flaws, and then by their costs.
 *
 * @param all of the variants, whatever their status
 * @param finalists those that did best on the {@code basis}
 * @param picks the finalists that no other variant beats; only these are recommended
 */
record VariantSelection(
    Basis basis, List<VariantScore> all, List<VariantScore> finalists, List<VariantScore> picks) {
  /** Shares within this factor of the lowest count as alike. */
  private static final double ALIKE = 1.25;

  /** The share of publishes by which chance alone may part variants that a fault hits. */
  private static final double CHANCE = 0.0025;

  /** A killed producer takes no jobs, and its restarts can differ in length by this factor. */
  private static final double RESTART_SPREAD = 2;

  /** A variant that misses more than this, beyond what faults explain, is never recommended. */
  private static final double MAX_MISSED = 0.1;

  /** What tells the finalists from the rest, or why there are none. */
  enum Basis {
    /** Fewer than two variants were measured, or none met its expectations. */
    NOTHING_TO_COMPARE,
    /** The finalist alone met its expectations. */
    EXPECTATIONS,
    /** The finalists missed nothing, and others did. */
    NO_LOSS,
    /** All missed something, and the finalists the least. */
    LEAST_LOSS,
    /** None missed anything, and the finalists had the fewest lesser flaws. */
    FLAWS,
    /** Only latency can tell them apart. */
    SPEED,
    EXACTLY_ONCE,
    IN_ORDER,
    ACKNOWLEDGED
  }

  static VariantSelection among(List<VariantScore> all) {
    VariantSelection open =
        new VariantSelection(Basis.NOTHING_TO_COMPARE, all, List.of(), List.of());
    if (open.measured().size() < 2 || open.rivals().isEmpty()) {
      return open;
    }
    return all.get(0).variant().runs().get(0).jobs() == null ? open.ofMessages() : open.ofJobs();
  }

  /** Those that are valid. */
  List<VariantScore> measured() {
    return only(all, each -> each.variant().status() != ResultStatus.INVALID);
  }

  /** Those that are valid and met their expectations. */
  List<VariantScore> rivals() {
    return only(all, each -> each.variant().status() == ResultStatus.MET);
  }

  int comparisons() {
    return rivals().size() - 1;
  }

  boolean isRepeated() {
    return rivals().stream().allMatch(each -> each.runs() >= RatioEstimate.MIN_RUNS);
  }

  /** Those that lost nothing, and refused no more than the faults made every variant refuse. */
  List<VariantScore> safe() {
    double excused = excused();
    double allowed = excused == 0 ? 0 : ALIKE * excused + CHANCE;
    return only(rivals(), each -> each.lost() == 0 && each.unaccepted() <= allowed);
  }

  /** Whether even the best of the finalists missed too much to be recommended. */
  boolean missesTooMuch() {
    double excused = excused();
    return finalists.stream().allMatch(each -> each.missed() - excused > MAX_MISSED);
  }

  /**
   * Whether a variant that failed an expectation did better than a finalist: in every figure, or in
   * what it missed while it was held to stricter expectations.
   */
  static boolean outdoes(VariantScore failed, VariantScore finalist) {
    if (failed.variant().status() != ResultStatus.FAILED) {
      return false;
    }
    Set<String> held = expectations(finalist, true);
    return failed.dominates(finalist)
        || (finalist.lost() > 0
            && ALIKE * failed.missed() < finalist.missed()
            && expectations(failed, false).stream().noneMatch(held::contains));
  }

  private VariantSelection ofMessages() {
    List<VariantScore> rivals = rivals();
    List<VariantScore> safe = safe();
    if (safe.isEmpty()) {
      VariantSelection selection =
          decide(
              rivals.size() == 1 ? Basis.EXPECTATIONS : Basis.LEAST_LOSS,
              least(leastMissing(), VariantScore::flawed));
      // A variant that gave no valid measurement may be the one that loses nothing.
      return selection.missesTooMuch() || measured().size() < all.size()
          ? selection.withoutPicks()
          : selection;
    }
    List<VariantScore> clean = least(safe, VariantScore::flawed);
    if (rivals.size() == 1) {
      return decide(Basis.EXPECTATIONS, clean);
    }
    if (safe.size() < rivals.size()) {
      return decide(Basis.NO_LOSS, clean);
    }
    if (clean.size() < rivals.size()) {
      return decide(Basis.FLAWS, clean);
    }
    VariantSelection selection = decide(Basis.SPEED, clean);
    return isRepeated() && quickest(rivals).size() < rivals.size()
        ? selection
        : selection.withoutPicks();
  }

  private VariantSelection ofJobs() {
    Predicate<VariantScore> once =
        each -> each.lost() == 0 && each.variant().totals().duplicated() == 0;
    List<VariantScore> exact = only(safe(), once);
    if (exact.isEmpty()) {
      double excused = excused();
      List<VariantScore> leastMissing = leastMissing();
      exact =
          only(
              rivals(),
              once.and(each -> each.missed() - excused <= MAX_MISSED)
                  .and(
                      each ->
                          leastMissing.contains(each)
                              || each.unaccepted() <= RESTART_SPREAD * excused));
    }
    List<VariantScore> ordered = preferring(exact, each -> each.flawed() == 0);
    List<VariantScore> finalists =
        preferring(ordered, each -> VariantScore.pendingEntries(each.variant()) == 0);
    if (exact.size() < measured().size()) {
      return decide(
          exact.size() == rivals().size() && exact.size() == 1 && only(measured(), once).size() > 1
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
    List<VariantScore> measured = measured();
    List<VariantScore> unbeaten =
        only(
            best,
            each ->
                measured.stream()
                    .noneMatch(other -> other.dominates(each) || outdoes(other, each)));
    List<VariantScore> quickest = quickest(best);
    List<VariantScore> both = only(unbeaten, quickest::contains);
    return new VariantSelection(
        decisive, all, best, both.isEmpty() && decisive != Basis.SPEED ? quickest(unbeaten) : both);
  }

  private VariantSelection withoutPicks() {
    return new VariantSelection(basis, all, finalists, List.of());
  }

  /** Those that are not clearly slower than another of them. */
  List<VariantScore> quickest(List<VariantScore> some) {
    int comparisons = comparisons();
    return only(
        some, each -> some.stream().noneMatch(other -> each.isSlowerThan(other, comparisons)));
  }

  private List<VariantScore> leastMissing() {
    double excused = excused();
    return least(rivals(), each -> each.missed() - excused);
  }

  /** The share of publishes that no variant accepted, if the faults lasted long enough for that. */
  private double excused() {
    List<VariantScore> measured = measured();
    double common = measured.stream().mapToDouble(VariantScore::unaccepted).min().orElse(0);
    return measured.stream().anyMatch(each -> common <= each.exposedToFaults()) ? common : 0;
  }

  private static Set<String> expectations(VariantScore score, boolean held) {
    return score.variant().runs().stream()
        .flatMap(run -> run.expectations().stream())
        .filter(verdict -> verdict.held() == held)
        .map(ExpectationResult::expectation)
        .collect(Collectors.toSet());
  }

  private static List<VariantScore> least(
      List<VariantScore> some, ToDoubleFunction<VariantScore> share) {
    double lowest = Math.max(0, some.stream().mapToDouble(share).min().orElse(0));
    return only(some, each -> share.applyAsDouble(each) <= ALIKE * lowest);
  }

  private static List<VariantScore> preferring(
      List<VariantScore> some, Predicate<VariantScore> test) {
    return some.stream().anyMatch(test) ? only(some, test) : some;
  }

  static List<VariantScore> only(List<VariantScore> some, Predicate<VariantScore> test) {
    return some.stream().filter(test).toList();
  }
}
