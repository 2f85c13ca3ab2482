package dev.fanoutbench.reports.render;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.reports.result.Capacity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a search for capacity found. */
record CapacityTables(List<Capacity> capacities) {
  /** Smaller differences are within the step of the search. */
  private static final double CLEAR_LEAD = 1.15;

  List<Table> tables() {
    return capacities.isEmpty() ? List.of() : List.of(summary(), curves());
  }

  /** Lower bounds are never ranked. */
  List<String> sentences() {
    List<String> sentences = new ArrayList<>();
    List<Capacity> ranked =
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
                  + Numbers.decimal(lead)
                  + " times the rate of "
                  + ranked.get(1).name()
                  + "."
              : ranked.get(0).name()
                  + " and "
                  + ranked.get(1).name()
                  + " held about the same rate.");
    }
    List<String> bounded =
        capacities.stream().filter(CapacityTables::isLowerBound).map(Capacity::name).toList();
    if (!bounded.isEmpty()) {
      sentences.add(
          "The generator or its cores ran out first for "
              + Numbers.listed(bounded)
              + ": that is a lower bound, and is not ranked. Give it cores of its own with --pin.");
    }
    return sentences;
  }

  private Table summary() {
    return new Table(
        "Capacity, and CPU ms per million deliveries at it",
        2,
        List.of(
            "variant",
            "saturated",
            "messages/s",
            "deliveries/s",
            "nodes CPU",
            "Redis CPU",
            "generator CPU"),
        capacities.stream().map(CapacityTables::row).toList());
  }

  private static List<String> row(Capacity capacity) {
    Capacity.Point held = capacity.held();
    String bound = isLowerBound(capacity) ? ">= " : "";
    Stream<String> figures =
        held == null
            ? Collections.nCopies(5, Numbers.NONE).stream()
            : Stream.of(
                bound + Numbers.count(held.rate()),
                bound + Numbers.count(held.deliveriesPerSecond()),
                cpu(held.nodeCpuMsPerMillion()),
                cpu(held.redisCpuMsPerMillion()),
                Numbers.decimal(held.generatorCpuMsPerMillion()));
    return Stream.concat(Stream.of(capacity.name(), capacity.saturated().toString()), figures)
        .toList();
  }

  private static String cpu(@Nullable Double ms) {
    return ms == null ? Numbers.NONE : Numbers.decimal(ms);
  }

  private Table curves() {
    List<List<String>> rows = new ArrayList<>();
    for (Capacity capacity : capacities) {
      for (Capacity.Point point : capacity.curve()) {
        rows.add(
            List.of(
                capacity.name(),
                requireNonNullElse(point.flaw(), "held"),
                Numbers.count(point.rate()),
                Numbers.decimal(point.seconds()),
                Numbers.decimal(point.p50Ms()),
                Numbers.decimal(point.p99Ms())));
      }
    }
    return new Table(
        "Latency against rate",
        2,
        List.of("variant", "outcome", "messages/s", "seconds", "p50 ms", "p99 ms"),
        rows);
  }

  private static boolean isLowerBound(Capacity capacity) {
    return capacity.saturated() == Capacity.Limit.GENERATOR;
  }

  private static double rate(Capacity capacity) {
    return requireNonNull(capacity.held()).rate();
  }
}
