package dev.fanoutbench.reports.findings;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.page.Nouns;
import dev.fanoutbench.reports.page.Numbers;
import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.reports.result.Jobs;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Sample;
import dev.fanoutbench.reports.result.Status;
import dev.fanoutbench.reports.result.Tally;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one variant. Counts are shown as ranges, and histograms are merged.
 *
 * @param nodeCpu for each run; so is {@code redisCpu}
 * @param backlog none, unless retention is swept and this variant lost to trimming
 */
record VariantRuns(
    String name,
    List<Run> runs,
    ScenarioValues values,
    Latencies latencies,
    List<SteadyCpu> nodeCpu,
    List<SteadyCpu> redisCpu,
    Backlog backlog) {
  // The resolution of a process's CPU time on Linux, and that of Redis's in a sample.
  private static final double NODE_TICK_MS = 10;
  private static final double REDIS_TICK_MS = 1;

  /** Where the latencies of runs are read from. */
  interface Logs {
    LatencyLog of(Run run) throws IOException;
  }

  static List<VariantRuns> allOf(Result result, ResultFolder folder) throws IOException {
    List<VariantRuns> variants = new ArrayList<>();
    for (List<Run> runs : result.byVariant().values()) {
      variants.add(of(result, runs, folder::latencies).withBacklog(folder));
    }
    return variants;
  }

  static VariantRuns of(Result result, List<Run> runs, Logs logs) throws IOException {
    Run first = runs.get(0);
    ScenarioValues values = new ScenarioValues(result.scenario(), first.settings());
    Latencies.Merger merger = new Latencies.Merger(first);
    List<SteadyCpu> nodeCpu = new ArrayList<>();
    List<SteadyCpu> redisCpu = new ArrayList<>();
    for (Run run : runs) {
      Map<Integer, Long> arrivals = merger.add(run, logs.of(run));
      nodeCpu.add(SteadyCpu.of(run, values, arrivals, Sample::nodesCpuMs, NODE_TICK_MS));
      redisCpu.add(SteadyCpu.of(run, values, arrivals, Sample::redisCpuMs, REDIS_TICK_MS));
    }
    return new VariantRuns(
        first.name(), runs, values, merger.merged(), nodeCpu, redisCpu, Backlog.NONE);
  }

  private VariantRuns withBacklog(ResultFolder folder) throws IOException {
    if (!Retention.trimmed(this)
        || Retention.SETTINGS.stream().noneMatch(settings()::containsKey)) {
      return this;
    }
    AtomicReference<Backlog> largest = new AtomicReference<>(Backlog.NONE);
    for (Run run : runs) {
      folder.readHistory(run, client -> largest.accumulateAndGet(Backlog.of(client), Backlog::max));
    }
    return new VariantRuns(
        name, runs, values, latencies, nodeCpu, redisCpu, requireNonNull(largest.get()));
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

  long offered() {
    return sum(run -> run.published().offered());
  }

  long notAccepted() {
    return sum(run -> run.published().notAccepted());
  }

  /** Publishes that were delivered with no answer, by a server that answers others. */
  long unanswered() {
    return sum(run -> run.published().acknowledged()) == 0
        ? 0
        : sum(run -> run.published().unknown() - run.published().unknownUnseen());
  }

  long corrupted() {
    return sum(run -> requireNonNullElse(run.corrupted(), 0L));
  }

  /** The highest that a figure was sampled at in any run; NaN if it never could be seen. */
  double peak(Function<Sample, @Nullable Number> figure) {
    return runs.stream()
        .mapToDouble(run -> run.peak(figure))
        .filter(Double::isFinite)
        .max()
        .orElse(Double.NaN);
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
