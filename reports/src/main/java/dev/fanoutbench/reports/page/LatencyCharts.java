package dev.fanoutbench.reports.page;

import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyLog.Phase;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.summary.MergedLatencies;
import dev.fanoutbench.reports.summary.VariantRuns;
import dev.fanoutbench.reports.view.LineCharts;
import dev.fanoutbench.reports.view.LineCharts.Axis;
import dev.fanoutbench.reports.view.LineCharts.Band;
import dev.fanoutbench.reports.view.LineCharts.Chart;
import dev.fanoutbench.reports.view.LineCharts.Line;
import dev.fanoutbench.reports.view.LineCharts.Point;
import dev.fanoutbench.reports.view.LineCharts.Scale;
import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.WorkloadTerms;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The charts of latency, with a line for each variant. */
record LatencyCharts(List<VariantRuns> variants) {
  static final Axis MILLIS_AXIS = new Axis("ms", Scale.LOG);
  private static final Axis SECONDS_AXIS = new Axis("seconds", Scale.LINEAR);
  private static final int POINTS_PER_DECADE = 30;

  List<PageSection> sections() {
    WorkloadTerms nouns = VariantRuns.nounsOf(variants);
    return List.of(
        new LineCharts(
            "Latency by percentile",
            nouns == WorkloadTerms.JOBS
                ? "From the time a job was due until its first effect, after warm-up. A job with no effect has no latency, so loss flatters a curve."
                : "From the time a message was due until its first copy arrived, after warm-up. A lost message has no latency, so loss flatters a curve and replay raises it.",
            List.of(
                byPercentile("Steady", lines(variant -> percentiles(variant.latencies().steady()))),
                byPercentile(
                    "During faults",
                    lines(variant -> percentiles(variant.latencies().duringFaults()))))),
        new LineCharts(
            "Over time",
            "By the time of arrival, after warm-up. Faults are shaded as they fell in the first run.",
            List.of(
                overTime(
                    "p50 latency at each time",
                    MILLIS_AXIS,
                    (variant, nanos) -> percentileMs(nanos, 50)),
                overTime(
                    "p99 latency at each time",
                    MILLIS_AXIS,
                    (variant, nanos) -> percentileMs(nanos, 99)),
                overTime(
                    "Delivery rate",
                    new Axis(
                        (nouns == WorkloadTerms.JOBS ? "first effects" : "first copies")
                            + " per second",
                        Scale.LINEAR),
                    LatencyCharts::rate))),
        new LineCharts(
            "Delivered in time",
            "A lost "
                + nouns.item()
                + " counts as never delivered, so a variant that loses ends below 100%. Unlike the counts, this leaves out the warm-up.",
            List.of(
                new Chart(
                    "Share of " + nouns.items() + " owed after warm-up that came within a time",
                    MILLIS_AXIS,
                    new Axis("% of owed after warm-up", Scale.LINEAR),
                    deliveredInTime(),
                    List.of()))));
  }

  static Chart byPercentile(String title, List<Line> lines) {
    return new Chart(title, new Axis("percentile", Scale.NINES), MILLIS_AXIS, lines, List.of());
  }

  /** Returns a percentile curve, which ends at the highest percentile that the samples support. */
  static List<Point> percentiles(Histogram nanos) {
    return DoubleStream.iterate(
            0,
            step -> Math.pow(10, step / POINTS_PER_DECADE) <= (double) nanos.getTotalCount(),
            step -> step + 1)
        .map(step -> step / POINTS_PER_DECADE)
        .mapToObj(nines -> new Point(nines, percentileMs(nanos, 100 - 100 / Math.pow(10, nines))))
        .toList();
  }

  private Chart overTime(
      String title, Axis y, BiFunction<VariantRuns, Histogram, @Nullable Double> metric) {
    List<Band> faults =
        variants.stream()
            .limit(1)
            .flatMap(variant -> variant.runs().get(0).faults().stream())
            .map(fault -> new Band(fault.atMs() / 1e3, fault.endMs() / 1e3))
            .toList();
    return new Chart(title, SECONDS_AXIS, y, lines(variant -> steps(variant, metric)), faults);
  }

  /** Returns a point for each time step, placed in the middle of the step. */
  private static List<Point> steps(
      VariantRuns variant, BiFunction<VariantRuns, Histogram, @Nullable Double> metric) {
    MergedLatencies latencies = variant.latencies();
    IntSummaryStatistics stepRange =
        latencies.steps().seconds().stream().mapToInt(step -> step).summaryStatistics();
    return IntStream.rangeClosed(stepRange.getMin(), stepRange.getMax())
        .mapToObj(
            step ->
                new Point(
                    (step + 0.5) * latencies.stepSeconds(),
                    metric.apply(variant, latencies.steps().inSecond(step, Phase.values()))))
        .toList();
  }

  /** Returns deliveries per second, which is an estimate if latency is sampled. */
  private static double rate(VariantRuns variant, Histogram nanos) {
    return (double) nanos.getTotalCount()
        / variant.latencies().stepSeconds()
        / variant.runs().stream().mapToDouble(RunResult::timedShare).sum();
  }

  /** Returns each variant's share delivered by latency. All lines span the same latencies. */
  private List<Line> deliveredInTime() {
    Histogram all = LatencyLog.newHistogram();
    variants.forEach(variant -> all.add(variant.latencies().all()));
    if (all.getTotalCount() == 0) {
      return List.of();
    }
    int first =
        (int)
            Math.floor(POINTS_PER_DECADE * Math.log10((double) Math.max(1000, all.getMinValue())));
    int last = (int) Math.ceil(POINTS_PER_DECADE * Math.log10((double) all.getMaxValue()));
    return lines(
        variant -> {
          Histogram own = variant.latencies().all();
          double owed = (double) Math.max(1, variant.latencies().owed());
          return IntStream.rangeClosed(first, last)
              .mapToDouble(step -> Math.pow(10, (double) step / POINTS_PER_DECADE))
              .mapToObj(
                  nanos ->
                      new Point(
                          nanos / 1e6,
                          100.0 * (double) own.getCountBetweenValues(0, (long) nanos) / owed))
              .toList();
        });
  }

  private List<Line> lines(Function<VariantRuns, List<Point>> points) {
    return LineCharts.lines(variants, VariantRuns::name, points);
  }

  /** Returns a percentile in ms, or null without samples. Never zero, which a log axis lacks. */
  static @Nullable Double percentileMs(Histogram nanos, double percentile) {
    return nanos.getTotalCount() == 0
        ? null
        : Math.max(0.001, LatencyPercentiles.millis(nanos.getValueAtPercentile(percentile)));
  }
}
