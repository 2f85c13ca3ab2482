package dev.fanoutbench.reports.map;

import static java.util.Comparator.comparing;

import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Client;
import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.summary.VariantRuns;
import dev.fanoutbench.reports.view.DeliveryMaps;
import dev.fanoutbench.reports.view.DeliveryMaps.Fault;
import dev.fanoutbench.reports.view.DeliveryMaps.Label;
import dev.fanoutbench.reports.view.DeliveryMaps.Mark;
import dev.fanoutbench.reports.view.DeliveryMaps.Panel;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.WorkloadTerms;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.DoubleStream;

/**
 * Builds a delivery map from one run's history. Clients share rows and neighbouring messages share
 * marks as far as the page's size demands, but fates are never merged, so every loss stays visible.
 */
public final class DeliveryMapBuilder {
  private static final int MAX_MARKS_ON_A_PAGE = 9_000;
  private static final int MIN_MARKS_ON_A_PANEL = 40;
  private static final int MAX_ROWS = 120;
  private static final int MAX_ROOM_LABELS = 10;
  private static final int MAX_TIME_LABELS = 7;

  /** The finest time resolution, as a share of the axis: about one pixel. */
  private static final double FINEST_SHARE_OF_TIME = 1 / 300.0;

  private record SelectedRun(String name, RunResult run, MapRowOrder order) {}

  private final ResultFolder folder;
  private final RunResult run;
  private final MapRowOrder order;
  private final double lengthMs;
  private final WorkloadTerms nouns;

  private DeliveryMapBuilder(
      ResultFolder folder, SelectedRun selected, double lengthMs, WorkloadTerms nouns) {
    this.folder = folder;
    this.run = selected.run;
    this.order = selected.order;
    this.lengthMs = lengthMs;
    this.nouns = nouns;
  }

  /** Builds the map of each variant's worst run. */
  public static DeliveryMaps of(
      ScenarioResult result, List<VariantRuns> variants, ResultFolder folder) throws IOException {

    int budget = Math.max(MIN_MARKS_ON_A_PANEL, MAX_MARKS_ON_A_PAGE / Math.max(1, variants.size()));
    WorkloadTerms nouns = WorkloadTerms.of(result.runs());
    List<SelectedRun> selected = new ArrayList<>();
    for (VariantRuns variant : variants) {
      RunResult worst =
          Collections.max(variant.runs(), comparing(RunResult::totals, Tally.BY_SEVERITY));
      String name =
          result.label(worst)
              + (variant.runs().size() > 1 ? ", the worst of " + variant.runs().size() : "");
      MapRowOrder order = new MapRowOrder();
      folder.readHistory(worst, order::add);
      selected.add(new SelectedRun(name, worst, order));
    }
    double lastDueMs =
        selected.stream().mapToDouble(each -> each.order.lastDueMs()).reduce(1, Math::max);
    double lengthMs = 1000 * Math.ceil(lastDueMs / 1000);
    List<Panel> panels = new ArrayList<>();
    for (SelectedRun each : selected) {
      if (each.order.clients() > 0) {
        panels.add(new DeliveryMapBuilder(folder, each, lengthMs, nouns).panel(each.name, budget));
      }
    }
    return new DeliveryMaps(result.name(), nouns, panels);
  }

  private Panel panel(String name, int budget) throws IOException {
    for (int coarseness = 1; ; coarseness *= 2) {
      int perRow = (int) Math.ceil((double) order.clients() / Math.max(1, MAX_ROWS / coarseness));
      int rows = (int) Math.ceil((double) order.clients() / perRow);
      List<MapSegment> segments = segments(perRow, coarseness * FINEST_SHARE_OF_TIME * lengthMs);
      if (segments.size() <= budget) {
        return new Panel(
            name,
            summary(run),
            rows,
            "a row per " + (perRow == 1 ? nouns.row() : perRow + " " + nouns.rows()),
            rowLabels(rows * perRow),
            timeLabels(),
            run.faults().stream().map(this::fault).toList(),
            segments.stream().map(this::mark).toList());
      }
    }
  }

  /** Streams the history again on each call, because it may be too large to hold in memory. */
  private List<MapSegment> segments(int perRow, double mergeMs) throws IOException {
    Map<Fate, SortedMap<Integer, NavigableMap<Double, MapSegment>>> byFateAndRow =
        new EnumMap<>(Fate.class);
    ToIntFunction<Client> positions = order.positionAssigner();
    folder.readHistory(
        run,
        client -> {
          int position = positions.applyAsInt(client);
          int row = position / perRow;
          for (History.Range range : client.ranges()) {
            MapSegment.add(
                new MapSegment.Piece(position % perRow, client.client(), client.room(), range),
                row,
                byFateAndRow
                    .computeIfAbsent(range.fate(), fate -> new TreeMap<>())
                    .computeIfAbsent(row, key -> new TreeMap<>()),
                mergeMs);
          }
        });
    return nouns.fates().stream()
        .flatMap(fate -> byFateAndRow.getOrDefault(fate, new TreeMap<>()).values().stream())
        .flatMap(row -> row.values().stream())
        .toList();
  }

  private Mark mark(MapSegment segment) {
    return new Mark(
        segment.row,
        axisPosition(segment.fromMs()),
        axisPosition(segment.toMs()),
        segment.fate(),
        segment.detail(nouns, run.faults()));
  }

  private Fault fault(FaultRecord fault) {
    return new Fault(
        axisPosition(fault.atMs()),
        axisPosition(fault.endMs()),
        fault.fault(),
        fault.fault() + ", " + MapSegment.formatTimeSpan(fault.atMs(), fault.endMs()));
  }

  private static String summary(RunResult run) {
    Tally totals = run.totals();
    return (run.valid() ? "" : "NOT VALID: ")
        + "lost %s of %s, duplicated %s"
            .formatted(
                NumberFormats.count((double) totals.lost()),
                NumberFormats.count((double) totals.owed()),
                NumberFormats.count((double) totals.duplicated()));
  }

  /** Labels the first row of each room, skipping labels that would be too close to read. */
  private List<Label> rowLabels(int positionCount) {
    List<Label> labels = new ArrayList<>();
    double nextFree = 0;
    for (Map.Entry<String, Integer> start : order.roomStarts().entrySet()) {
      double at = (double) start.getValue() / positionCount;
      if (at >= nextFree) {
        labels.add(new Label(at, start.getKey()));
        nextFree = at + 1.0 / MAX_ROOM_LABELS;
      }
    }
    return labels;
  }

  /** Labels the time axis in steps of 1, 2 or 5 times a power of ten. */
  private List<Label> timeLabels() {
    double minStepMs = lengthMs / MAX_TIME_LABELS;
    double decade = Math.pow(10, Math.floor(Math.log10(minStepMs)));
    double stepMs =
        DoubleStream.of(1, 2, 5, 10)
            .map(factor -> factor * decade)
            .filter(step -> step >= minStepMs)
            .findFirst()
            .orElseThrow();
    return DoubleStream.iterate(0, ms -> ms <= lengthMs, ms -> ms + stepMs)
        .mapToObj(
            ms ->
                new Label(
                    axisPosition(ms),
                    BigDecimal.valueOf(Math.round(ms), 3).stripTrailingZeros().toPlainString()
                        + " s"))
        .toList();
  }

  private double axisPosition(double ms) {
    return Math.max(0, Math.min(1, ms / lengthMs));
  }
}
