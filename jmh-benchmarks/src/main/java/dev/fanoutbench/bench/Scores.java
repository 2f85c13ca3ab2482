package dev.fanoutbench.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.Numbers;
import dev.fanoutbench.reports.render.Summary;
import dev.fanoutbench.reports.render.Table;
import dev.fanoutbench.reports.result.LatencyLog;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.HdrHistogram.Histogram;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.util.Statistics;

/** JMH's results, side by side: a table per benchmark, and a histogram per sampled one. */
record Scores(List<RunResult> results) {
  private static final String NOTE =
      "JMH is closed-loop: each operation waits for the one before, so nothing queues. For latency under load, use `fanout-bench run steady`."
          + " The error is half of JMH's 99.9% interval.";
  private static final String DELIVERIES = "deliveries";
  private static final String ALLOCATION = "gc.alloc.rate.norm";

  private record Column(String header, Function<RunResult, String> cell) {}

  String render(ResultFolder folder) throws IOException {
    Map<String, List<RunResult>> byBenchmark = new LinkedHashMap<>();
    for (RunResult result : results) {
      BenchmarkParams params = result.getParams();
      byBenchmark
          .computeIfAbsent(
              name(params) + ", " + params.getMode().shortLabel(), key -> new ArrayList<>())
          .add(result);
      if (params.getMode() == Mode.SampleTime) {
        String values = params.getParamsKeys().stream().map(params::getParam).collect(joining(" "));
        folder.save(
            folder.newRunFolder(
                results.indexOf(result) + 1,
                name(params).replaceFirst("Benchmark.*", " ") + values),
            latencies(result));
      }
    }
    return new Summary(
            byBenchmark.entrySet().stream()
                .map(each -> table(each.getKey(), each.getValue()))
                .toList(),
            NOTE)
        .render(folder);
  }

  private static Table table(String title, List<RunResult> rows) {
    RunResult first = rows.get(0);
    List<Column> columns = new ArrayList<>();
    first
        .getParams()
        .getParamsKeys()
        .forEach(key -> columns.add(new Column(key, row -> row.getParams().getParam(key))));
    int textColumns = columns.size();
    String unit =
        first.getSecondaryResults().containsKey(DELIVERIES)
            ? score(first).getScoreUnit().replace("ops", DELIVERIES)
            : score(first).getScoreUnit();
    columns.add(figure(unit, row -> score(row).getScore()));
    columns.add(figure("error", row -> score(row).getScoreError()));
    columns.add(figure("vs first", row -> score(row).getScore() / score(first).getScore()));
    if (first.getParams().getMode() == Mode.SampleTime) {
      columns.add(figure("p50", row -> score(row).getStatistics().getPercentile(50)));
      columns.add(figure("p99", row -> score(row).getStatistics().getPercentile(99)));
    }
    // Where a node does the work, this process's allocation would be only the clients'.
    if (first.getParams().getMode() == Mode.AverageTime
        && first.getSecondaryResults().containsKey(ALLOCATION)) {
      columns.add(
          figure(
              "bytes/op",
              row -> requireNonNull(row.getSecondaryResults().get(ALLOCATION)).getScore()));
    }
    return new Table(
        title,
        textColumns,
        columns.stream().map(Column::header).toList(),
        rows.stream()
            .map(row -> columns.stream().map(column -> column.cell.apply(row)).toList())
            .toList());
  }

  private static Column figure(String header, ToDoubleFunction<RunResult> value) {
    return new Column(
        header,
        row ->
            Double.isNaN(value.applyAsDouble(row))
                ? Numbers.NONE
                : Numbers.decimal(value.applyAsDouble(row)));
  }

  private static Result<?> score(RunResult result) {
    return result.getSecondaryResults().getOrDefault(DELIVERIES, result.getPrimaryResult());
  }

  private static LatencyLog latencies(RunResult result) {
    long unitNanos = result.getParams().getTimeUnit().toNanos(1);
    Histogram nanos = LatencyLog.newHistogram();
    Statistics samples = result.getPrimaryResult().getStatistics();
    samples
        .getRawData()
        .forEachRemaining(
            sample ->
                nanos.recordValueWithCount(
                    Math.round(sample.getKey() * unitNanos), sample.getValue()));
    LatencyLog log = new LatencyLog(Instant.now());
    log.add(0, LatencyLog.Phase.STEADY, nanos);
    return log;
  }

  private static String name(BenchmarkParams params) {
    return params.getBenchmark().substring(Scores.class.getPackageName().length() + 1);
  }
}
