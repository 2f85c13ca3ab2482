package dev.fanoutbench.reports.page;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.fanoutbench.reports.result.JmhBenchmarkResult;
import dev.fanoutbench.reports.result.JmhResult;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.stats.RatioEstimate;
import dev.fanoutbench.reports.view.IntervalChart;
import dev.fanoutbench.reports.view.LineCharts;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.reports.view.ReportPage;
import dev.fanoutbench.reports.view.Table;
import dev.fanoutbench.reports.view.Table.Column;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The page of JMH's scores: for each benchmark, its sets of parameters side by side. */
public final class BenchPage {
  private static final String CLOSED_LOOP_NOTE =
      "JMH is closed-loop: each operation waits for the one before, so nothing queues. For latency under load, use `fanout-bench run steady`."
          + " The error is half of JMH's 99.9% interval.";
  private static final String DELIVERIES = "deliveries";
  private static final String ALLOCATION = "gc.alloc.rate.norm";
  private static final String STRATEGY = "strategy";

  private final String title;
  private final List<JmhBenchmarkResult> rows;
  private final JmhBenchmarkResult first;

  private BenchPage(String title, List<JmhBenchmarkResult> rows) {
    this.title = title;
    this.rows = rows;
    this.first = rows.get(0);
  }

  public static ReportPage of(JmhResult scores) {
    List<BenchPage> parts = new ArrayList<>();
    scores.all().stream()
        .collect(
            groupingBy(
                score -> score.name() + ", " + score.mode(),
                LinkedHashMap::new,
                Collectors.toList()))
        .forEach((title, rows) -> parts.add(new BenchPage(title, rows)));
    List<PageSection> body = new ArrayList<>();
    parts.forEach(part -> body.addAll(List.of(part.intervals(), part.percentiles(), part.table())));
    body.add(Table.ofKeyValues("Environment", scores.environmentDetails()));
    body.add(PageFactory.repeatCommand(scores.origin().command()));
    List<String> verdict =
        parts.stream().flatMap(BenchPage::compareStrategies).collect(toCollection(ArrayList::new));
    if (scores.all().stream()
        .anyMatch(score -> score.primaryMetric().forks() < RatioEstimate.MIN_RUNS)) {
      verdict.add(
          "A fork is one sample, and with fewer than three the errors understate the noise: use -f 5 before you rank close scores.");
    }
    verdict.add(CLOSED_LOOP_NOTE);
    return new ReportPage(
        "bench",
        "What does one step cost, with nothing else in its way?",
        Phrases.pluralize(scores.all().size(), "score")
            + " of "
            + Phrases.pluralize(parts.size(), "benchmark"),
        scores.origin().unfinished() ? ResultStatus.INVALID : ResultStatus.MET,
        scores.origin().unfinished()
            ? List.of("The benchmarks were interrupted; these are the ones that finished.")
            : List.of(),
        verdict,
        parts.stream().map(BenchPage::table).toList(),
        body);
  }

  /** Compares each strategy with the first, over the rows that differ in no other parameter. */
  private Stream<String> compareStrategies() {
    Map<String, DoubleSummaryStatistics> ratios = new LinkedHashMap<>();
    String reference = first.params().getOrDefault(STRATEGY, "");
    for (JmhBenchmarkResult row : rows) {
      Map<String, String> params = new HashMap<>(row.params());
      String strategy = params.put(STRATEGY, reference);
      if (strategy != null && !strategy.equals(reference)) {
        rows.stream()
            .filter(other -> other.params().equals(params))
            .forEach(
                other ->
                    ratios
                        .computeIfAbsent(strategy, key -> new DoubleSummaryStatistics())
                        .accept(score(row) / score(other)));
      }
    }
    return ratios.entrySet().stream()
        .map(
            each ->
                "In %s, %s has %s times the %s of %s."
                    .formatted(
                        first.name(),
                        each.getKey(),
                        NumberFormats.range(each.getValue(), NumberFormats::decimal),
                        first.isThroughput() ? "throughput" : "time",
                        reference));
  }

  private Table table() {
    List<Column<JmhBenchmarkResult>> columns = new ArrayList<>();
    first
        .params()
        .keySet()
        .forEach(
            key ->
                columns.add(
                    new Column<>(key, row -> row.params().getOrDefault(key, NumberFormats.NONE))));
    int textColumns = columns.size();
    columns.add(numberColumn(unit(), BenchPage::score));
    columns.add(numberColumn("error", row -> metric(row).scoreError()));
    columns.add(numberColumn("vs first", row -> score(row) / score(first)));
    if (first.primaryMetric().isSampled()) {
      columns.add(
          numberColumn(
              "p50", row -> metric(row).scorePercentiles().getOrDefault("50.0", Double.NaN)));
      columns.add(
          numberColumn(
              "p99", row -> metric(row).scorePercentiles().getOrDefault("99.0", Double.NaN)));
    }
    // Where a node does the work, this process's allocation would be only the clients'.
    if (first.mode().equals("avgt")
        && rows.stream().allMatch(row -> row.secondaryMetrics().containsKey(ALLOCATION))) {
      columns.add(
          numberColumn(
              "bytes/op", row -> requireNonNull(row.secondaryMetrics().get(ALLOCATION)).score()));
    }
    return Table.of(title, textColumns, columns, rows);
  }

  private IntervalChart intervals() {
    double max = rows.stream().mapToDouble(row -> score(row) + error(row)).max().orElseThrow();
    return new IntervalChart(
        first.name() + " in " + unit(),
        first.isThroughput() ? "More is better." : "Less is better.",
        rows.stream()
            .map(
                row ->
                    new IntervalChart.Range(
                        label(row),
                        NumberFormats.decimal(score(row)),
                        0,
                        score(row) / max,
                        Math.max(0, score(row) - error(row)) / max,
                        (score(row) + error(row)) / max,
                        OptionalDouble.empty()))
            .toList());
  }

  private LineCharts percentiles() {
    return new LineCharts(
        first.name() + " by percentile",
        "",
        List.of(
            LatencyCharts.byPercentile(
                "All forks",
                LineCharts.lines(
                    rows,
                    this::label,
                    row -> LatencyCharts.percentiles(row.primaryMetric().histogramNanos())))));
  }

  /** Returns the parameters that distinguish a row from the other rows. */
  private String label(JmhBenchmarkResult row) {
    String label =
        row.params().entrySet().stream()
            .filter(
                param ->
                    rows.stream().anyMatch(other -> !other.params().entrySet().contains(param)))
            .map(Object::toString)
            .collect(joining(" "));
    return label.isEmpty() ? row.name() : label;
  }

  private String unit() {
    String unit = metric(first).scoreUnit();
    return first.secondaryMetrics().containsKey(DELIVERIES)
        ? unit.replace("ops", DELIVERIES)
        : unit;
  }

  private static Column<JmhBenchmarkResult> numberColumn(
      String header, ToDoubleFunction<JmhBenchmarkResult> value) {
    return new Column<>(
        header,
        row ->
            Double.isNaN(value.applyAsDouble(row))
                ? NumberFormats.NONE
                : NumberFormats.decimal(value.applyAsDouble(row)));
  }

  private static JmhBenchmarkResult.Metric metric(JmhBenchmarkResult row) {
    return row.secondaryMetrics().getOrDefault(DELIVERIES, row.primaryMetric());
  }

  private static double score(JmhBenchmarkResult row) {
    return metric(row).score();
  }

  private static double error(JmhBenchmarkResult row) {
    return Double.isNaN(metric(row).scoreError()) ? 0 : metric(row).scoreError();
  }
}
