package dev.fanoutbench.reports.render;

import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.reports.result.FaultRecord;
import dev.fanoutbench.reports.result.Latency;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Sample;
import dev.fanoutbench.reports.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The tables of a result, with a row for each variant. */
record Tables(Result result, List<Variant> variants) {
  private static final double MEGABYTE = 1 << 20;

  private record Column(String header, Function<Variant, String> cell) {}

  /** What a reader sees first. A table with nothing to say is left out. */
  List<Table> headline() {
    if (!result.capacities().isEmpty()) {
      return new CapacityTables(result.capacities()).tables();
    }
    List<Table> tables = new ArrayList<>(List.of(delivery(), latency()));
    if (any(
        run ->
            run.published().failed() + run.published().unknown() + run.published().lostByRedis() > 0
                || run.published().longestOutageMs() >= 500)) {
      tables.add(publishes());
    }
    if (any(run -> run.totals().lost() > run.loss().count(Cause.AWAY))) {
      tables.add(causes());
    }
    return tables;
  }

  List<Table> details() {
    List<Table> shown = headline();
    return Stream.of(
            delivery(),
            latency(),
            inTime(),
            publishes(),
            causes(),
            faults(),
            resources(),
            expectations(),
            environment())
        .filter(table -> !table.rows().isEmpty() && !shown.contains(table))
        .toList();
  }

  private Table delivery() {
    return byVariant(
        "Messages, summed over clients",
        count("owed", run -> run.totals().owed()),
        count("lost", run -> run.totals().lost()),
        count("silently", run -> run.totals().lostSilently()),
        count("duplicated", run -> run.totals().duplicated()),
        count("out of order", run -> run.totals().outOfOrder()),
        count("disconnects", run -> run.totals().disconnects()),
        perDisconnect("lost/disconnect", run -> run.totals().lost()),
        perDisconnect("away x rate", run -> run.loss().predicted()));
  }

  private Table latency() {
    return byVariant(
        "Latency in ms",
        percentile("p50", Variant::latencies, Latency::p50),
        percentile("p99", Variant::latencies, Latency::p99),
        percentile("p99.9", Variant::latencies, Latency::p999),
        percentile("max", Variant::latencies, Latency::max),
        percentile("steady p50", Variant::steady, Latency::p50),
        percentile("steady p99", Variant::steady, Latency::p99),
        percentile("in faults p99", Variant::duringFaults, Latency::p99),
        within(2));
  }

  private Table inTime() {
    return byVariant("Share of owed messages delivered in time", within(0), within(1), within(2));
  }

  private Table publishes() {
    return byVariant(
        "Publishes",
        count("acknowledged", run -> run.published().acknowledged()),
        count("failed", run -> run.published().failed()),
        count("unknown", run -> run.published().unknown()),
        count("unknown, unseen", run -> run.published().unknownUnseen()),
        count("lost by Redis", run -> run.published().lostByRedis()),
        count("longest outage ms", run -> run.published().longestOutageMs()));
  }

  private Table causes() {
    return byVariant(
        "Loss by cause",
        Stream.of(Cause.values())
            .map(cause -> count(cause.toString(), run -> run.loss().count(cause)))
            .toArray(Column[]::new));
  }

  private Table resources() {
    return byVariant(
        "Resources, at most",
        peak("nodes CPU ms", Sample::nodesCpuMs, 1),
        peak("nodes resident MB", Sample::nodesResidentBytes, MEGABYTE),
        peak("Redis CPU ms", Sample::redisCpuMs, 1),
        peak("Redis MB", Sample::redisMemoryBytes, MEGABYTE),
        peak("pending", Sample::pendingEntries, 1),
        peak("lag", Sample::lagEntries, 1));
  }

  private Table faults() {
    List<List<String>> rows = new ArrayList<>();
    for (Run run : result.runs()) {
      for (FaultRecord fault : run.faults()) {
        rows.add(
            List.of(
                Findings.label(run, result),
                fault.fault(),
                Numbers.count(fault.atMs()),
                Numbers.count(fault.endMs() - fault.atMs()),
                fault.recoveryMs() == null ? "never" : Numbers.count(fault.recoveryMs()),
                Numbers.count(fault.longestSilenceMs())));
      }
    }
    return new Table(
        "Faults, in ms",
        2,
        List.of("run", "fault", "at", "lasted", "recovery", "longest silence"),
        rows);
  }

  private Table expectations() {
    List<List<String>> rows = new ArrayList<>();
    for (Run run : result.runs()) {
      for (Verdict verdict : run.expectations()) {
        String held = verdict.held() ? "held" : "FAILED";
        rows.add(
            List.of(Findings.label(run, result), verdict.expectation(), held, verdict.measured()));
      }
    }
    return new Table("Expectations", 3, List.of("run", "expectation", "verdict", "measured"), rows);
  }

  private Table environment() {
    return new Table(
        "Environment",
        2,
        List.of("what", "which"),
        result.environment().entrySet().stream()
            .map(each -> List.of(each.getKey(), each.getValue()))
            .toList());
  }

  private boolean any(Predicate<Run> test) {
    return result.runs().stream().anyMatch(test);
  }

  private Table byVariant(String title, Column... figures) {
    List<Column> columns =
        Stream.concat(Stream.of(new Column("variant", Variant::name)), Stream.of(figures)).toList();
    return new Table(
        title,
        1,
        columns.stream().map(Column::header).toList(),
        variants.stream()
            .map(variant -> columns.stream().map(column -> column.cell.apply(variant)).toList())
            .toList());
  }

  private Column within(int index) {
    return range(
        "within " + Numbers.count(result.runs().get(0).deliveredWithin().get(index).ms()) + " ms",
        run -> run.deliveredWithin().get(index).share(),
        Numbers::percent);
  }

  private static Column count(String header, ToDoubleFunction<Run> figure) {
    return range(header, figure, Numbers::count);
  }

  private static Column perDisconnect(String header, ToDoubleFunction<Run> figure) {
    return range(
        header,
        run -> figure.applyAsDouble(run) / run.totals().disconnects(),
        value -> value == 0 ? "0" : Numbers.decimal(value));
  }

  private static Column peak(
      String header, Function<Sample, @Nullable Number> figure, double unit) {
    return count(
        header,
        run ->
            run.samples().stream()
                .map(figure)
                .filter(Objects::nonNull)
                .mapToDouble(value -> value.doubleValue() / unit)
                .max()
                .orElse(Double.NaN));
  }

  private static Column range(
      String header, ToDoubleFunction<Run> figure, DoubleFunction<String> format) {
    return new Column(header, variant -> variant.range(figure, format));
  }

  private static Column percentile(
      String header, Function<Variant, Histogram> phase, ToDoubleFunction<Latency> figure) {
    return new Column(
        header,
        variant -> {
          Latency latency = Latency.of(phase.apply(variant));
          return latency.count() == 0
              ? Numbers.NONE
              : Numbers.decimal(figure.applyAsDouble(latency));
        });
  }
}
