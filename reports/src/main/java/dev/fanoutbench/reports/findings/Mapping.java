package dev.fanoutbench.reports.findings;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.page.DeliveryMaps;
import dev.fanoutbench.reports.page.DeliveryMaps.Fault;
import dev.fanoutbench.reports.page.DeliveryMaps.Label;
import dev.fanoutbench.reports.page.DeliveryMaps.Mark;
import dev.fanoutbench.reports.page.DeliveryMaps.Panel;
import dev.fanoutbench.reports.page.Nouns;
import dev.fanoutbench.reports.page.Numbers;
import dev.fanoutbench.reports.result.FaultRecord;
import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.reports.result.History.Client;
import dev.fanoutbench.reports.result.History.Fate;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Tally;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;

/**
 * Lays one run's history out as a delivery map. Clients share rows and neighbouring messages share
 * marks as far as the page's size demands, but fates are never merged, so no loss drops out.
 */
final class Mapping {
  private static final int MAX_MARKS_ON_A_PAGE = 9_000;
  private static final int MIN_MARKS_ON_A_PANEL = 40;
  private static final int MAX_ROWS = 120;
  private static final int MAX_ROOM_LABELS = 10;
  private static final int MAX_TIME_LABELS = 7;

  /** About a pixel. */
  private static final double FINEST_SHARE_OF_TIME = 1 / 300.0;

  private record Shown(String name, Run run, History history) {}

  private final List<Client> clients;
  private final double lengthMs;
  private final Nouns nouns;

  /** A room's clients stand together, and within it those that began on one node. */
  private Mapping(History history, double lengthMs, Nouns nouns) {
    this.nouns = nouns;
    Map<String, Integer> rooms = new HashMap<>();
    history.clients().forEach(client -> rooms.putIfAbsent(client.room(), rooms.size()));
    this.clients =
        history.clients().stream()
            .sorted(
                comparing((Client client) -> requireNonNull(rooms.get(client.room())))
                    .thenComparing(
                        client ->
                            client.connections().isEmpty()
                                ? ""
                                : client.connections().get(0).node()))
            .toList();
    this.lengthMs = lengthMs;
  }

  /** Of each variant's worst run. */
  static DeliveryMaps of(Result result, List<Variant> variants, ResultFolder folder)
      throws IOException {

    int budget = Math.max(MIN_MARKS_ON_A_PANEL, MAX_MARKS_ON_A_PAGE / Math.max(1, variants.size()));
    Nouns nouns = Nouns.of(result.runs());
    List<Shown> shown = new ArrayList<>();
    for (Variant variant : variants) {
      Run worst = Collections.max(variant.runs(), comparing(Run::totals, Tally.BY_HARM));
      String name =
          result.label(worst)
              + (variant.runs().size() > 1 ? ", the worst of " + variant.runs().size() : "");
      shown.add(new Shown(name, worst, folder.history(worst)));
    }
    double lastDueMs =
        shown.stream()
            .flatMap(each -> each.history.clients().stream())
            .flatMap(client -> client.ranges().stream())
            .mapToDouble(History.Range::toMs)
            .reduce(1, Math::max);
    double lengthMs = 1000 * Math.ceil(lastDueMs / 1000);
    List<Panel> panels =
        shown.stream()
            .filter(each -> !each.history.clients().isEmpty())
            .map(
                each ->
                    new Mapping(each.history, lengthMs, nouns).panel(each.name, each.run, budget))
            .toList();
    return new DeliveryMaps(result.name(), nouns, panels);
  }

  private Panel panel(String name, Run run, int budget) {
    for (int coarseness = 1; ; coarseness *= 2) {
      int perRow = (int) Math.ceil((double) clients.size() / Math.max(1, MAX_ROWS / coarseness));
      int rows = (int) Math.ceil((double) clients.size() / perRow);
      List<Stretch> stretches = stretches(perRow, coarseness * FINEST_SHARE_OF_TIME * lengthMs);
      if (stretches.size() <= budget) {
        return new Panel(
            name,
            summary(run),
            rows,
            "a row per " + (perRow == 1 ? nouns.row() : perRow + " " + nouns.rows()),
            rowLabels(rows * perRow),
            timeLabels(),
            run.faults().stream().map(this::fault).toList(),
            stretches.stream().map(this::mark).toList());
      }
    }
  }

  private List<Stretch> stretches(int perRow, double mergeMs) {
    List<Stretch> stretches = new ArrayList<>();
    for (Fate fate : nouns.fates()) {
      for (int first = 0; first < clients.size(); first += perRow) {
        stretches.addAll(
            Stretch.allOf(
                first / perRow,
                clients.subList(first, Math.min(clients.size(), first + perRow)),
                fate,
                mergeMs));
      }
    }
    return stretches;
  }

  private Mark mark(Stretch stretch) {
    return new Mark(
        stretch.row,
        place(stretch.fromMs()),
        place(stretch.toMs()),
        stretch.fate(),
        stretch.detail(nouns));
  }

  private Fault fault(FaultRecord fault) {
    return new Fault(
        place(fault.atMs()),
        place(fault.endMs()),
        fault.fault(),
        fault.fault() + ", " + Stretch.during(fault.atMs(), fault.endMs()));
  }

  private static String summary(Run run) {
    Tally totals = run.totals();
    return (run.valid() ? "" : "NOT VALID: ")
        + "lost %s of %s, duplicated %s"
            .formatted(
                Numbers.count((double) totals.lost()),
                Numbers.count((double) totals.owed()),
                Numbers.count((double) totals.duplicated()));
  }

  /** Where rooms begin, no closer than they can be read. */
  private List<Label> rowLabels(int places) {
    List<Label> labels = new ArrayList<>();
    double free = 0;
    for (int i = 0; i < clients.size(); i++) {
      double at = (double) i / places;
      if (at >= free && (i == 0 || !clients.get(i).room().equals(clients.get(i - 1).room()))) {
        labels.add(new Label(at, clients.get(i).room()));
        free = at + 1.0 / MAX_ROOM_LABELS;
      }
    }
    return labels;
  }

  /** At multiples of 1, 2 or 5 of some power of ten. */
  private List<Label> timeLabels() {
    double leastMs = lengthMs / MAX_TIME_LABELS;
    double decade = Math.pow(10, Math.floor(Math.log10(leastMs)));
    double stepMs =
        DoubleStream.of(1, 2, 5, 10)
            .map(factor -> factor * decade)
            .filter(step -> step >= leastMs)
            .findFirst()
            .orElseThrow();
    return DoubleStream.iterate(0, ms -> ms <= lengthMs, ms -> ms + stepMs)
        .mapToObj(
            ms ->
                new Label(
                    place(ms),
                    BigDecimal.valueOf(Math.round(ms), 3).stripTrailingZeros().toPlainString()
                        + " s"))
        .toList();
  }

  private double place(double ms) {
    return Math.max(0, Math.min(1, ms / lengthMs));
  }
}
