package dev.fanoutbench.reports.findings;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.reports.page.Block;
import dev.fanoutbench.reports.page.Charts;
import dev.fanoutbench.reports.page.Charts.Axis;
import dev.fanoutbench.reports.page.Charts.Chart;
import dev.fanoutbench.reports.page.Charts.Point;
import dev.fanoutbench.reports.page.Charts.Scale;
import dev.fanoutbench.reports.page.Nouns;
import dev.fanoutbench.reports.result.Jobs;
import dev.fanoutbench.reports.result.Status;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Loss and latency against a setting that the scenario sweeps. */
record SweepCharts(String setting, List<VariantRuns> variants) {
  /** These tell designs apart, and have no order to plot along. */
  private static final Set<String> DESIGNS =
      Set.of("strategy", "target", "driver", "sockets", "worker", "reads", "producer", "poison");

  static List<Block> allOf(List<VariantRuns> variants) {
    return variants.stream()
        .flatMap(variant -> variant.settings().keySet().stream())
        .distinct()
        .filter(setting -> !DESIGNS.contains(setting))
        .map(
            setting ->
                new SweepCharts(
                        setting,
                        variants.stream()
                            .filter(
                                variant ->
                                    variant.settings().containsKey(setting)
                                        && variant.status() != Status.INVALID)
                            .toList())
                    .block())
        .toList();
  }

  private Block block() {
    List<Chart> charts =
        new ArrayList<>(
            List.of(
                chart(
                    "Loss",
                    new Axis("% of owed", Scale.LINEAR),
                    variant -> 100 * variant.lostShare()),
                chart(
                    "p99 latency",
                    LatencyCharts.MILLIS,
                    variant -> LatencyCharts.at(variant.latencies().all(), 99))));
    if (VariantRuns.nounsOf(variants) == Nouns.JOBS) {
      charts.add(0, jobs("Done more than once", Jobs.Fates::doneMoreThanOnce));
      charts.add(1, jobs("Still pending", Jobs.Fates::stillPending));
    }
    return new Charts(
        "Sweep of " + setting,
        "The values stand in the scenario's order, evenly spaced. Each point covers all runs.",
        charts);
  }

  private Chart jobs(String title, ToLongFunction<Jobs.Fates> count) {
    return chart(
        title,
        new Axis("jobs per run", Scale.LINEAR),
        variant -> (double) variant.jobs(count) / variant.runs().size());
  }

  private Chart chart(String title, Axis y, Function<VariantRuns, @Nullable Double> figure) {
    List<String> values = variants.stream().map(this::value).distinct().toList();
    Map<String, List<Point>> byRest = new LinkedHashMap<>();
    for (VariantRuns variant : variants) {
      byRest
          .computeIfAbsent(rest(variant, setting), key -> new ArrayList<>())
          .add(new Point(values.indexOf(value(variant)), figure.apply(variant)));
    }
    return new Chart(
        title,
        new Axis(setting, Scale.NAMES, values),
        y,
        Charts.lines(
            List.copyOf(byRest.entrySet()),
            Map.Entry::getKey,
            line -> line.getValue().stream().sorted(comparingDouble(Point::x)).toList()),
        List.of());
  }

  private String value(VariantRuns variant) {
    return String.valueOf(variant.settings().get(setting));
  }

  /** A variant's name without one of its settings. */
  static String rest(VariantRuns variant, String setting) {
    return variant.settings().entrySet().stream()
        .filter(each -> !each.getKey().equals(setting))
        .map(each -> DESIGNS.contains(each.getKey()) ? each.getValue().toString() : each.toString())
        .collect(joining(" "));
  }
}
