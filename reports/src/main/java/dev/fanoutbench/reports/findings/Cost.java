package dev.fanoutbench.reports.findings;

import dev.fanoutbench.reports.page.Numbers;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Sample;
import dev.fanoutbench.reports.stats.Ratio;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.stat.StatUtils;

/** Something that a variant costs, with a figure for each run. */
@SuppressWarnings("ImmutableEnumChecker") // Its functions have no state.
enum Cost {
  LATENCY(
      "latency",
      "steady p50 %s against %s ms",
      run -> (run.latencySteadyMs().count() > 0 ? run.latencySteadyMs() : run.latencyMs()).p50()),
  NODE_CPU("node CPU", "node CPU %s against %s s", run -> run.peak(Sample::nodesCpuMs) / 1e3),
  REDIS_CPU("Redis CPU", "Redis CPU %s against %s s", run -> run.peak(Sample::redisCpuMs) / 1e3),
  REDIS_MEMORY(
      "Redis memory",
      "Redis memory %s against %s MB",
      run -> run.peak(Sample::redisMemoryBytes) / (1 << 20));

  /** For each end of a 95% interval. */
  private static final double RISK = 0.025;

  private final String noun;
  private final String phrase;
  private final ToDoubleFunction<Run> figure;

  Cost(String noun, String phrase, ToDoubleFunction<Run> figure) {
    this.noun = noun;
    this.phrase = phrase;
    this.figure = figure;
  }

  String noun() {
    return noun;
  }

  boolean isKnownOf(VariantRuns variant) {
    return figures(variant).stream().allMatch(value -> value > 0);
  }

  /** That of the middle run. */
  double typical(VariantRuns variant) {
    return StatUtils.percentile(variant.runs().stream().mapToDouble(figure).toArray(), 50);
  }

  /**
   * Whether repeats show that one variant costs more than another, which was picked among {@code
   * rivals}.
   */
  boolean isClearlyHigher(VariantRuns dearer, VariantRuns cheaper, int rivals) {
    return ratio(dearer, cheaper).filter(ratio -> ratio.low(RISK / rivals) > 1).isPresent();
  }

  /** As in {@code Redis memory 2.10 against 1.20 MB}, with what repeats say of the difference. */
  String compared(VariantRuns variant, VariantRuns other, int rivals) {
    String figures =
        phrase.formatted(Numbers.decimal(typical(variant)), Numbers.decimal(typical(other)));
    boolean clear =
        isClearlyHigher(variant, other, rivals) || isClearlyHigher(other, variant, rivals);
    return figures
        + ratio(variant, other)
            .map(
                ratio ->
                    clear
                        ? " (%s to %s times)"
                            .formatted(
                                Numbers.decimal(ratio.low(RISK / rivals)),
                                Numbers.decimal(ratio.high(RISK / rivals)))
                        : " (inside the noise)")
            .orElse("");
  }

  /** The variants of a repeat ran one after another, so their runs make pairs. */
  private Optional<Ratio> ratio(VariantRuns above, VariantRuns below) {
    int pairs = Math.min(above.runs().size(), below.runs().size());
    return pairs < Ratio.MIN_RUNS || !isKnownOf(above) || !isKnownOf(below)
        ? Optional.empty()
        : Optional.of(
            Ratio.paired(figures(above).subList(0, pairs), figures(below).subList(0, pairs)));
  }

  private List<Double> figures(VariantRuns variant) {
    return variant.runs().stream().map(figure::applyAsDouble).toList();
  }
}
