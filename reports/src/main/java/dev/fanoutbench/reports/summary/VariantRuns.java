package dev.fanoutbench.reports.summary;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.WorkloadTerms;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one variant. Counts are shown as ranges, and histograms are merged.
 *
 * @param nodeCpu one element per run, as is {@code redisCpu}
 * @param backlog how far clients had fallen behind when they found messages trimmed; zero unless
 *     the variants differ in retention
 */
public record VariantRuns(
    String name,
    List<RunResult> runs,
    VariantSettings effectiveSettings,
    MergedLatencies latencies,
    List<SteadyStateCpu> nodeCpu,
    List<SteadyStateCpu> redisCpu,
    TrimmedBacklog backlog) {
  /** The settings that say how much a stream keeps. */
  public static final List<String> RETENTION_SETTINGS = List.of("maxlen", "max-age");

  /** The categorical settings, whose values have no order and so get no sweep chart. */
  public static final Set<String> CATEGORICAL_SETTINGS =
      Set.of("strategy", "target", "driver", "sockets", "worker", "reads", "producer", "poison");

  // The resolution of a process's CPU time on Linux, and of Redis's CPU time in a sample.
  private static final double NODE_TICK_MS = 10;
  private static final double REDIS_TICK_MS = 1;

  /** A source of the latency logs of runs. */
  public interface LatencySource {
    LatencyLog of(RunResult run) throws IOException;
  }

  public static List<VariantRuns> allOf(ScenarioResult result, ResultFolder folder)
      throws IOException {
    List<VariantRuns> variants = new ArrayList<>();
    for (List<RunResult> runs : result.byVariant().values()) {
      variants.add(of(result, runs, folder::latencies).withBacklog(folder));
    }
    return variants;
  }

  public static VariantRuns of(
      ScenarioResult result, List<RunResult> runs, LatencySource latencySource) throws IOException {
    RunResult first = runs.get(0);
    VariantSettings values = new VariantSettings(result.scenario(), first.settings());
    MergedLatencies.Merger merger = new MergedLatencies.Merger(first);
    List<SteadyStateCpu> nodeCpu = new ArrayList<>();
    List<SteadyStateCpu> redisCpu = new ArrayList<>();
    for (RunResult run : runs) {
      Map<Integer, Long> arrivals = merger.add(run, latencySource.of(run));
      nodeCpu.add(
          SteadyStateCpu.of(run, values, arrivals, ResourceSample::nodesCpuMs, NODE_TICK_MS));
      redisCpu.add(
          SteadyStateCpu.of(run, values, arrivals, ResourceSample::redisCpuMs, REDIS_TICK_MS));
    }
    return new VariantRuns(
        first.name(), runs, values, merger.merged(), nodeCpu, redisCpu, TrimmedBacklog.NONE);
  }

  public boolean lostToTrimming() {
    return sum(run -> run.loss().count(LossCause.TRIMMED)) > 0;
  }

  /** Names the variant by all its settings except one. */
  public String labelWithout(String setting) {
    return settings().entrySet().stream()
        .filter(each -> !each.getKey().equals(setting))
        .map(
            each ->
                CATEGORICAL_SETTINGS.contains(each.getKey())
                    ? each.getValue().toString()
                    : each.toString())
        .collect(joining(" "));
  }

  private VariantRuns withBacklog(ResultFolder folder) throws IOException {
    if (!lostToTrimming() || RETENTION_SETTINGS.stream().noneMatch(settings()::containsKey)) {
      return this;
    }
    AtomicReference<TrimmedBacklog> largest = new AtomicReference<>(TrimmedBacklog.NONE);
    for (RunResult run : runs) {
      folder.readHistory(
          run, client -> largest.accumulateAndGet(TrimmedBacklog.of(client), TrimmedBacklog::max));
    }
    return new VariantRuns(
        name, runs, effectiveSettings, latencies, nodeCpu, redisCpu, requireNonNull(largest.get()));
  }

  public static WorkloadTerms nounsOf(List<VariantRuns> variants) {
    return WorkloadTerms.of(variants.stream().flatMap(variant -> variant.runs.stream()).toList());
  }

  public ResultStatus status() {
    return ResultStatus.of(runs);
  }

  public Map<String, Object> settings() {
    return runs.get(0).settings();
  }

  public Tally totals() {
    return runs.stream().map(RunResult::totals).reduce(Tally.ZERO, Tally::plus);
  }

  public double lostShare() {
    return totals().lostShare();
  }

  public long sum(ToLongFunction<RunResult> count) {
    return runs.stream().mapToLong(count).sum();
  }

  public long offered() {
    return sum(run -> run.published().offered());
  }

  public long notAccepted() {
    return sum(run -> run.published().notAccepted());
  }

  /** Counts publishes that were delivered but not answered; 0 if the server acknowledged none. */
  public long unanswered() {
    return sum(run -> run.published().acknowledged()) == 0
        ? 0
        : sum(run -> run.published().unknown() - run.published().unknownUnseen());
  }

  public long corrupted() {
    return sum(run -> requireNonNullElse(run.corrupted(), 0L));
  }

  /** Returns the highest sampled value of a metric in any run, or NaN if it was never available. */
  public double peak(Function<ResourceSample, @Nullable Number> metric) {
    return runs.stream()
        .mapToDouble(run -> run.peak(metric))
        .filter(Double::isFinite)
        .max()
        .orElse(Double.NaN);
  }

  /** Sums a job count over the runs. The workload must be jobs. */
  public long sumJobs(ToLongFunction<JobStatistics.Fates> count) {
    return sum(run -> count.applyAsLong(requireNonNull(run.jobs()).fates()));
  }

  /** Returns the main cause of loss, as a phrase that completes "they were lost". */
  public String mainCause() {
    ToLongFunction<LossCause> count = cause -> sum(run -> run.loss().count(cause));
    LossCause main = Collections.max(List.of(LossCause.values()), comparingLong(count));
    long share = count.applyAsLong(main);
    long lost = totals().lost();
    return (share == lost ? "" : 2 * share > lost ? "mostly " : "partly ") + main.phrase();
  }

  /** Formats the range of a metric over the runs, ignoring values that are not finite. */
  public String range(ToDoubleFunction<RunResult> metric, DoubleFunction<String> format) {
    return NumberFormats.range(
        runs.stream().mapToDouble(metric).filter(Double::isFinite).summaryStatistics(), format);
  }
}
