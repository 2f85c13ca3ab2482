package dev.fanoutbench.reports.page;

import static java.util.Comparator.comparingDouble;

import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.summary.VariantRuns;
import dev.fanoutbench.reports.view.LineCharts;
import dev.fanoutbench.reports.view.LineCharts.Axis;
import dev.fanoutbench.reports.view.LineCharts.Chart;
import dev.fanoutbench.reports.view.LineCharts.Point;
import dev.fanoutbench.reports.view.LineCharts.Scale;
import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.WorkloadTerms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Charts of loss and latency against a setting that the scenario sweeps. */
record SweepCharts(String setting, List<VariantRuns> variants) {

  static List<PageSection> allOf(List<VariantRuns> variants) {
    return variants.stream()
        .flatMap(variant -> variant.settings().keySet().stream())
        .distinct()
        .filter(setting -> !VariantRuns.CATEGORICAL_SETTINGS.contains(setting))
        .map(
            setting ->
                new SweepCharts(
                        setting,
                        variants.stream()
                            .filter(
                                variant ->
                                    variant.settings().containsKey(setting)
                                        && variant.status() != ResultStatus.INVALID)
                            .toList())
                    .section())
        .toList();
  }

  private PageSection section() {
    List<Chart> charts =
        new ArrayList<>(
            List.of(
                chart(
                    "Loss",
                    new Axis("% of owed", Scale.LINEAR),
                    variant -> 100 * variant.lostShare()),
                chart(
                    "p99 latency",
                    LatencyCharts.MILLIS_AXIS,
                    variant -> LatencyCharts.percentileMs(variant.latencies().all(), 99))));
    if (VariantRuns.nounsOf(variants) == WorkloadTerms.JOBS) {
      charts.add(0, jobs("Done more than once", JobStatistics.Fates::doneMoreThanOnce));
      charts.add(1, jobs("Still pending", JobStatistics.Fates::stillPending));
    }
    return new LineCharts(
        "Sweep of " + setting,
        "The values stand in the scenario's order, evenly spaced. Each point covers all runs.",
        charts);
  }

  private Chart jobs(String title, ToLongFunction<JobStatistics.Fates> count) {
    return chart(
        title,
        new Axis("jobs per run", Scale.LINEAR),
        variant -> (double) variant.sumJobs(count) / variant.runs().size());
  }

  private Chart chart(String title, Axis y, Function<VariantRuns, @Nullable Double> metric) {
    List<String> values = variants.stream().map(this::value).distinct().toList();
    Map<String, List<Point>> byOtherSettings = new LinkedHashMap<>();
    for (VariantRuns variant : variants) {
      byOtherSettings
          .computeIfAbsent(variant.labelWithout(setting), key -> new ArrayList<>())
          .add(new Point(values.indexOf(value(variant)), metric.apply(variant)));
    }
    return new Chart(
        title,
        new Axis(setting, Scale.NAMES, values),
        y,
        LineCharts.lines(
            List.copyOf(byOtherSettings.entrySet()),
            Map.Entry::getKey,
            line -> line.getValue().stream().sorted(comparingDouble(Point::x)).toList()),
        List.of());
  }

  private String value(VariantRuns variant) {
    return String.valueOf(variant.settings().get(setting));
  }
}
