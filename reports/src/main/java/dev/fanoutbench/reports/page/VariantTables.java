package dev.fanoutbench.reports.page;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.summary.Cost;
import dev.fanoutbench.reports.summary.MergedLatencies;
import dev.fanoutbench.reports.summary.VariantRuns;
import dev.fanoutbench.reports.verdict.JobFindings;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.Table;
import dev.fanoutbench.reports.view.Table.Column;
import dev.fanoutbench.reports.view.WorkloadTerms;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The tables of a result that have a row for each variant. */
record VariantTables(List<VariantRuns> variants) {
  /** Returns the main tables. The optional ones are included only if they show a problem. */
  List<Table> headline() {
    List<Table> tables =
        new ArrayList<>(
            List.of(
                byVariant("Messages, summed over clients", deliveryColumns())
                    .withNote(VariantDescriptions.OWED_MESSAGES + rangesNote()),
                latency()));
    if (hasPublishProblems()) {
      tables.add(publishes());
    }
    if (anyRun(run -> run.totals().lost() > run.loss().count(LossCause.AWAY))) {
      tables.add(causes());
    }
    if (anyRun(run -> run.totals().needlessGaps() > 0)) {
      tables.add(gaps());
    }
    new PopulationTables(variants)
        .all().stream().filter(table -> !table.isEmpty()).forEach(tables::add);
    return tables;
  }

  List<Table> jobsHeadline() {
    return hasPublishProblems()
        ? List.of(fates(), latency(), publishes())
        : List.of(fates(), latency());
  }

  /** Returns the delivery table with the predicted loss, for which a terminal has no room. */
  Table comparison() {
    List<Column<VariantRuns>> columns = new ArrayList<>(deliveryColumns());
    columns.add(2, count("predicted", run -> run.loss().predicted()));
    return byVariant("Messages, summed over clients", columns)
        .withNote(
            VariantDescriptions.OWED_MESSAGES
                + " Predicted is disconnects × time away × the room's rate: what is lost if nothing is replayed. The last column is the same per disconnect."
                + rangesNote());
  }

  Table fates() {
    return byVariant(
            "Jobs, each with one fate",
            List.of(
                count("owed", run -> run.totals().owed()),
                jobs("done once", jobs -> jobs.fates().doneOnce()),
                jobs("more than once", jobs -> jobs.fates().doneMoreThanOnce()),
                jobs("dead-lettered", jobs -> jobs.fates().deadLettered()),
                jobs("still pending", jobs -> jobs.fates().stillPending()),
                jobs("lost", jobs -> jobs.fates().lost()),
                count("out of order", run -> run.totals().outOfOrder())))
        .withNote(VariantDescriptions.OWED_JOBS + rangesNote());
  }

  /** Returns the table of gap frames, which is empty if no client received one. */
  Table gaps() {
    return new VariantTables(anyRun(run -> run.totals().gaps() > 0) ? variants : List.of())
        .byVariant(
            "Gap frames",
            List.of(
                count("reconnects", run -> run.totals().reconnects()),
                count("gaps", run -> run.totals().gaps()),
                count("needless gaps", run -> run.totals().needlessGaps())))
        .withNote(
            "A needless gap tells a client that it may have missed messages when it has not.");
  }

  Table streams() {
    return byVariant(
        "The streams",
        List.of(
            jobs("pending entries at the end", jobs -> jobs.streams().pendingEntries()),
            jobs("growth in KB", jobs -> (double) jobs.streams().growthBytes() / 1024),
            jobs("fewest attempts at poison", JobStatistics::fewestAttempts),
            jobs("most", JobStatistics::mostAttempts),
            new Column<>(
                "alarms",
                variant ->
                    JobFindings.alarms(variant).isEmpty()
                        ? NumberFormats.NONE
                        : String.join(", ", JobFindings.alarms(variant)))));
  }

  Table latency() {
    List<Column<VariantRuns>> columns =
        new ArrayList<>(
            List.of(
                percentile("p50", MergedLatencies::all, LatencyPercentiles::p50),
                percentile("p99", MergedLatencies::all, LatencyPercentiles::p99),
                percentile("p99.9", MergedLatencies::all, LatencyPercentiles::p999),
                percentile("max", MergedLatencies::all, LatencyPercentiles::max),
                percentile("steady p50", MergedLatencies::steady, LatencyPercentiles::p50),
                percentile("steady p99", MergedLatencies::steady, LatencyPercentiles::p99),
                percentile(
                    "in faults p99", MergedLatencies::duringFaults, LatencyPercentiles::p99)));
    deliveredWithinColumns().stream().reduce((sooner, later) -> later).ifPresent(columns::add);
    return byVariant("Latency in ms, after warm-up", columns)
        .withNote(
            "The last column is a share of what was owed after warm-up."
                + (isRepeated() ? " All runs are merged." : ""));
  }

  Table deliveredInTime() {
    return byVariant(
        "Share of "
            + VariantRuns.nounsOf(variants).items()
            + " owed after warm-up that came in time",
        deliveredWithinColumns());
  }

  Table publishes() {
    return byVariant(
            "Publishes",
            List.of(
                count("acknowledged", run -> run.published().acknowledged()),
                count("failed", run -> run.published().failed()),
                count("unknown", run -> run.published().unknown()),
                count("unknown, unseen", run -> run.published().unknownUnseen()),
                ofRedis("lost by Redis", run -> run.published().lostByRedis()),
                count("longest outage ms", run -> run.published().longestOutageMs())))
        .withoutColumns(unlessRedis(List.of("lost by Redis")));
  }

  Table causes() {
    return byVariant(
            "Loss by cause",
            VariantRuns.nounsOf(variants).causes().stream()
                .map(
                    cause ->
                        cause == LossCause.REDIS
                            ? ofRedis(cause.toString(), run -> run.loss().count(cause))
                            : count(cause.toString(), run -> run.loss().count(cause)))
                .toList())
        .withoutColumns(unlessRedis(List.of(LossCause.REDIS.toString())))
        .withNote(
            Stream.of(LossCause.values())
                .filter(cause -> anyRun(run -> run.loss().count(cause) > 0))
                .map(cause -> cause + ": lost " + cause.phrase() + ".")
                .collect(joining(" ")));
  }

  Table resources() {
    return byVariant(
            "Resources",
            List.of(
                cost(Cost.NODE_CPU),
                cost(Cost.REDIS_CPU),
                cost(Cost.REDIS_MEMORY),
                peak("peak node memory, MB", ResourceSample::nodesResidentBytes, Cost.MEGABYTE),
                peak("peak pending entries", ResourceSample::pendingEntries, 1),
                peak("peak lag", ResourceSample::lagEntries, 1)))
        .withoutColumns(
            unlessRedis(
                List.of(
                    cost(Cost.REDIS_CPU).header(),
                    cost(Cost.REDIS_MEMORY).header(),
                    "peak pending entries",
                    "peak lag")))
        .withNote(
            "CPU is for each million "
                + (VariantRuns.nounsOf(variants) == WorkloadTerms.JOBS ? "jobs" : "deliveries")
                + " in steady state: outside start-up, warm-up, faults and the drain. A dash means that it was not measured, or that too little was.");
  }

  /** Returns the headers if no run had a Redis, and otherwise nothing. */
  private List<String> unlessRedis(List<String> headers) {
    return anyRun(RunResult::sawRedis) ? List.of() : headers;
  }

  /** Returns a column of counts, with a dash for a variant that had no Redis. */
  private static Column<VariantRuns> ofRedis(String header, ToDoubleFunction<RunResult> metric) {
    return count(header, run -> run.sawRedis() ? metric.applyAsDouble(run) : Double.NaN);
  }

  private static Column<VariantRuns> cost(Cost cost) {
    return new Column<>(cost.noun() + ", " + cost.unit(), variant -> Cost.format(cost.of(variant)));
  }

  private static Column<VariantRuns> peak(
      String header, Function<ResourceSample, @Nullable Number> metric, double unit) {
    return new Column<>(
        header,
        variant -> {
          double peak = variant.peak(metric) / unit;
          return Double.isNaN(peak) ? NumberFormats.NONE : NumberFormats.count(peak);
        });
  }

  private boolean hasPublishProblems() {
    return anyRun(
        run ->
            run.published().failed() + run.published().unknown() + run.published().lostByRedis() > 0
                || run.published().longestOutageMs() >= 500);
  }

  private boolean isRepeated() {
    return variants.stream().anyMatch(variant -> variant.runs().size() > 1);
  }

  private String rangesNote() {
    return isRepeated() ? " Counts are for one run, from the lowest to the highest." : "";
  }

  private static List<Column<VariantRuns>> deliveryColumns() {
    return List.of(
        count("owed", run -> run.totals().owed()),
        count("lost", run -> run.totals().lost()),
        count("silently", run -> run.totals().lostSilently()),
        count("duplicated", run -> run.totals().duplicated()),
        count("out of order", run -> run.totals().outOfOrder()),
        count("disconnects", run -> run.totals().disconnects()),
        perDisconnect("lost/disconnect", run -> run.totals().lost()),
        perDisconnect("away x rate", run -> run.loss().predicted()));
  }

  private List<Column<VariantRuns>> deliveredWithinColumns() {
    List<RunResult.Share> shares =
        variants.isEmpty() ? List.of() : variants.get(0).runs().get(0).deliveredWithin();
    return shares.stream()
        .map(
            within ->
                new Column<VariantRuns>(
                    "within " + NumberFormats.count(within.ms()) + " ms",
                    variant ->
                        variant.latencies().owed() == 0
                            ? NumberFormats.NONE
                            : NumberFormats.percent(variant.latencies().shareWithin(within.ms()))))
        .toList();
  }

  private boolean anyRun(Predicate<RunResult> test) {
    return variants.stream().flatMap(variant -> variant.runs().stream()).anyMatch(test);
  }

  private Table byVariant(String title, List<Column<VariantRuns>> columns) {
    return Table.of(
        title,
        1,
        Stream.concat(Stream.of(new Column<>("variant", VariantRuns::name)), columns.stream())
            .toList(),
        variants);
  }

  private static Column<VariantRuns> count(String header, ToDoubleFunction<RunResult> metric) {
    return range(header, metric, NumberFormats::count);
  }

  private static Column<VariantRuns> jobs(
      String header, Function<JobStatistics, @Nullable Number> metric) {
    return count(
        header,
        run ->
            Optional.ofNullable(run.jobs())
                .map(metric)
                .map(Number::doubleValue)
                .orElse(Double.NaN));
  }

  private static Column<VariantRuns> perDisconnect(
      String header, ToDoubleFunction<RunResult> metric) {
    return range(
        header,
        run -> metric.applyAsDouble(run) / run.totals().disconnects(),
        value -> value == 0 ? "0" : NumberFormats.decimal(value));
  }

  private static Column<VariantRuns> range(
      String header, ToDoubleFunction<RunResult> metric, DoubleFunction<String> format) {
    return new Column<>(header, variant -> variant.range(metric, format));
  }

  private static Column<VariantRuns> percentile(
      String header,
      Function<MergedLatencies, Histogram> phase,
      ToDoubleFunction<LatencyPercentiles> metric) {
    return new Column<>(
        header,
        variant -> {
          LatencyPercentiles latency = LatencyPercentiles.of(phase.apply(variant.latencies()));
          return latency.count() == 0
              ? NumberFormats.NONE
              : NumberFormats.decimal(metric.applyAsDouble(latency));
        });
  }
}
