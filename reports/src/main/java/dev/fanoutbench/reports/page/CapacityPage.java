package dev.fanoutbench.reports.page;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import dev.fanoutbench.reports.result.CapacityResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.summary.VariantRuns;
import dev.fanoutbench.reports.verdict.DeliveryFindings;
import dev.fanoutbench.reports.view.LineCharts;
import dev.fanoutbench.reports.view.LineCharts.Axis;
import dev.fanoutbench.reports.view.LineCharts.Chart;
import dev.fanoutbench.reports.view.LineCharts.Scale;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.reports.view.ReportPage;
import dev.fanoutbench.reports.view.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The page of a capacity search. */
record CapacityPage(List<CapacityResult> capacities) {
  /** The smallest ratio of rates that counts as a lead. Less is within the search's step. */
  private static final double CLEAR_LEAD = 1.15;

  ReportPage page(ScenarioResult result, List<VariantRuns> variants) {
    LineCharts charts =
        new LineCharts(
            "Latency as the rate rises",
            "Every rate that was tried, whether it held or not.",
            List.of(
                chart("p50", CapacityResult.Point::p50Ms),
                chart("p99", CapacityResult.Point::p99Ms)));
    List<PageSection> body = new ArrayList<>(List.of(summary(), charts, curves()));
    body.addAll(new RunTables(result).environmentSections());
    return new ReportPage(
        result.name(),
        result.question(),
        result.setupWithNotes(),
        result.status(),
        warnings(result, variants),
        verdict(),
        List.of(summary(), curves()),
        body);
  }

  /** Returns the warnings without the count of planned runs, which a search does not know. */
  private static List<String> warnings(ScenarioResult result, List<VariantRuns> variants) {
    DeliveryFindings findings = new DeliveryFindings(result, variants);
    return findings.warnings().stream()
        .map(
            warning ->
                warning.equals(findings.unfinishedWarning())
                    ? "The search did not finish."
                    : warning)
        .toList();
  }

  /** Returns the verdict. A capacity that is only a lower bound is never ranked. */
  private List<String> verdict() {
    List<String> sentences =
        capacities.stream().map(CapacityPage::outcome).collect(toCollection(ArrayList::new));
    List<CapacityResult> ranked =
        capacities.stream()
            .filter(each -> each.held() != null && !isLowerBound(each))
            .sorted(comparingDouble(each -> -rate(each)))
            .toList();
    if (ranked.size() > 1) {
      double lead = rate(ranked.get(0)) / rate(ranked.get(1));
      sentences.add(
          lead > CLEAR_LEAD
              ? ranked.get(0).name()
                  + " held "
                  + NumberFormats.decimal(lead)
                  + " times the rate of "
                  + ranked.get(1).name()
                  + "."
              : ranked.get(0).name()
                  + " and "
                  + ranked.get(1).name()
                  + " held about the same rate.");
    }
    List<String> lowerBounds =
        capacities.stream().filter(CapacityPage::isLowerBound).map(CapacityResult::name).toList();
    if (!lowerBounds.isEmpty()) {
      sentences.add(
          "The generator or its cores ran out first for "
              + Phrases.join(lowerBounds, "and")
              + ": that is a lower bound, and is not ranked. Give it cores of its own with --pin.");
    }
    return sentences;
  }

  private static String describeUnfinished(CapacityResult capacity) {
    OptionalDouble best =
        capacity.curve().stream()
            .filter(point -> point.flaw() == null)
            .mapToDouble(CapacityResult.Point::rate)
            .max();
    return "The search for %s was interrupted after %s; %s."
        .formatted(
            capacity.name(),
            Phrases.pluralize(capacity.curve().size(), "run"),
            best.isPresent()
                ? NumberFormats.count(best.getAsDouble())
                    + " messages/s held in a short run, and is not confirmed"
                : "no rate had held yet");
  }

  private static String outcome(CapacityResult capacity) {
    if (capacity.saturated() == CapacityResult.Limit.UNFINISHED) {
      return describeUnfinished(capacity);
    }
    CapacityResult.Point held = capacity.held();
    return held == null
        ? capacity.name() + " held no rate."
        : "%s held %s%s messages/s, which is %s deliveries/s."
            .formatted(
                capacity.name(),
                isLowerBound(capacity) ? "at least " : "",
                NumberFormats.count(held.rate()),
                NumberFormats.count(held.deliveriesPerSecond()));
  }

  /** Charts latency against rate. A rate that was tried more than once shows its last run. */
  private Chart chart(String title, ToDoubleFunction<CapacityResult.Point> ms) {
    Function<CapacityResult, List<LineCharts.Point>> curve =
        capacity -> {
          Map<Double, LineCharts.Point> byRate = new TreeMap<>();
          capacity.curve().stream()
              .filter(point -> ms.applyAsDouble(point) > 0)
              .forEach(
                  point ->
                      byRate.put(
                          point.rate(),
                          new LineCharts.Point(point.rate(), ms.applyAsDouble(point))));
          return List.copyOf(byRate.values());
        };
    return new Chart(
        title,
        new Axis("messages/s", Scale.LOG),
        LatencyCharts.MILLIS_AXIS,
        LineCharts.lines(capacities, CapacityResult::name, curve),
        List.of());
  }

  private Table summary() {
    return new Table(
            "Capacity, and CPU ms per million deliveries at it",
            "",
            2,
            List.of(
                "variant",
                "saturated",
                "messages/s",
                "deliveries/s",
                "nodes CPU",
                "Redis CPU",
                "generator CPU"),
            capacities.stream().map(CapacityPage::row).toList())
        .withoutColumns(
            capacities.stream()
                    .flatMap(capacity -> capacity.curve().stream())
                    .allMatch(point -> point.redisCpuMsPerMillion() == null)
                ? List.of("Redis CPU")
                : List.of());
  }

  private static List<String> row(CapacityResult capacity) {
    CapacityResult.Point held = capacity.held();
    String bound = isLowerBound(capacity) ? ">= " : "";
    Stream<String> figures =
        held == null
            ? Collections.nCopies(5, NumberFormats.NONE).stream()
            : Stream.of(
                bound + NumberFormats.count(held.rate()),
                bound + NumberFormats.count(held.deliveriesPerSecond()),
                cpu(held.nodeCpuMsPerMillion()),
                cpu(held.redisCpuMsPerMillion()),
                NumberFormats.decimal(held.generatorCpuMsPerMillion()));
    return Stream.concat(Stream.of(capacity.name(), capacity.saturated().toString()), figures)
        .toList();
  }

  private static String cpu(@Nullable Double ms) {
    return ms == null ? NumberFormats.NONE : NumberFormats.decimal(ms);
  }

  private Table curves() {
    List<List<String>> rows = new ArrayList<>();
    for (CapacityResult capacity : capacities) {
      for (CapacityResult.Point point : capacity.curve()) {
        rows.add(
            List.of(
                capacity.name(),
                requireNonNullElse(point.flaw(), "held"),
                NumberFormats.count(point.rate()),
                NumberFormats.decimal(point.seconds()),
                NumberFormats.decimal(point.p50Ms()),
                NumberFormats.decimal(point.p99Ms())));
      }
    }
    return new Table(
        "Latency against rate",
        "",
        2,
        List.of("variant", "outcome", "messages/s", "seconds", "p50 ms", "p99 ms"),
        rows);
  }

  private static boolean isLowerBound(CapacityResult capacity) {
    return capacity.saturated() == CapacityResult.Limit.GENERATOR;
  }

  private static double rate(CapacityResult capacity) {
    return requireNonNull(capacity.held()).rate();
  }
}
