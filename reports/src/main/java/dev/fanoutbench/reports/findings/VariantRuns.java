package dev.fanoutbench.reports.findings;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.page.Nouns;
import dev.fanoutbench.reports.page.Numbers;
import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.reports.result.Jobs;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Status;
import dev.fanoutbench.reports.result.Tally;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** The runs of one variant. Counts are shown as ranges, and histograms are merged. */
record VariantRuns(String name, List<Run> runs, Latencies latencies) {
  static List<VariantRuns> allOf(Result result, ResultFolder folder) throws IOException {
    List<VariantRuns> variants = new ArrayList<>();
    for (Map.Entry<String, List<Run>> each : result.byVariant().entrySet()) {
      variants.add(
          new VariantRuns(each.getKey(), each.getValue(), Latencies.of(each.getValue(), folder)));
    }
    return variants;
  }

  static Nouns nounsOf(List<VariantRuns> variants) {
    return Nouns.of(variants.stream().flatMap(variant -> variant.runs.stream()).toList());
  }

  Status status() {
    return Status.of(runs);
  }

  Map<String, Object> settings() {
    return runs.get(0).settings();
  }

  Tally totals() {
    return runs.stream().map(Run::totals).reduce(Tally.ZERO, Tally::plus);
  }

  double lostShare() {
    return totals().lostShare();
  }

  long sum(ToLongFunction<Run> count) {
    return runs.stream().mapToLong(count).sum();
  }

  /** Of a variant that plays jobs. */
  long jobs(ToLongFunction<Jobs.Fates> count) {
    return sum(run -> count.applyAsLong(requireNonNull(run.jobs()).fates()));
  }

  /** The cause of most of its loss, as it completes "they were lost". */
  String mainCause() {
    ToLongFunction<Cause> count = cause -> sum(run -> run.loss().count(cause));
    Cause main = Collections.max(List.of(Cause.values()), comparingLong(count));
    long share = count.applyAsLong(main);
    long lost = totals().lost();
    return (share == lost ? "" : 2 * share > lost ? "mostly " : "partly ") + main.phrase();
  }

  /** The lowest and highest of the runs' figures, less those that are not numbers. */
  String range(ToDoubleFunction<Run> figure, DoubleFunction<String> format) {
    return Numbers.range(
        runs.stream().mapToDouble(figure).filter(Double::isFinite).summaryStatistics(), format);
  }
}
