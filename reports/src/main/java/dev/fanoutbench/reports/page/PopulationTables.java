package dev.fanoutbench.reports.page;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.result.LossBreakdown;
import dev.fanoutbench.checker.result.LossGroup;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.summary.VariantRuns;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.Table;
import dev.fanoutbench.reports.view.Table.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables that show who lost messages, in a run whose rooms or absences differ. */
record PopulationTables(List<VariantRuns> variants) {
  /** One group of one variant, summed over its runs. */
  private record Row(String variant, String group, long count, long owed, long lost) {}

  /** Returns the tables, each of which is empty unless something was lost and groups differ. */
  List<Table> all() {
    Table bySize =
        byGroup("Loss by room size", "members", "subscriptions", LossBreakdown::byRoomSize, "")
            .withNote("A room's size is its number of members at the start. All runs are summed.");
    Table byAbsence =
        byGroup("Loss by length of absence", "away for", "absences", LossBreakdown::byAbsence, " s")
            .withNote(
                "Each of a client's rooms counts. Owed is what was due during the absence, or up to 100 ms before it. All runs are summed.");
    boolean varied =
        !bySize.isEmpty()
            || !byAbsence.isEmpty()
            || runs().anyMatch(run -> !run.subscriptions().isEmpty() && run.totals().lost() > 0);
    return List.of(clients(varied ? variants : List.of()), bySize, byAbsence);
  }

  private static Table clients(List<VariantRuns> shown) {
    return Table.of(
        "Clients that lost anything",
        1,
        List.of(
            new Column<>("variant", VariantRuns::name),
            new Column<>(
                "share of clients",
                variant ->
                    variant.range(RunResult::shareOfClientsWithLoss, NumberFormats::percent)),
            new Column<>(
                "share of messages",
                variant -> variant.range(run -> run.totals().lostShare(), NumberFormats::percent))),
        shown);
  }

  private Table byGroup(
      String title,
      String measure,
      String counted,
      Function<LossBreakdown, List<LossGroup>> groupsOf,
      String unit) {
    boolean differ =
        runs().anyMatch(run -> run.totals().lost() > 0 && groupsOf.apply(run.loss()).size() > 1);
    List<Row> rows = new ArrayList<>();
    for (VariantRuns variant : differ ? variants : List.<VariantRuns>of()) {
      Map<Long, Row> byLimit = new TreeMap<>();
      variant.runs().stream()
          .flatMap(run -> groupsOf.apply(run.loss()).stream())
          .forEach(
              group ->
                  byLimit.merge(
                      requireNonNullElse(group.upTo(), Long.MAX_VALUE),
                      new Row(
                          variant.name(),
                          group.upTo() == null
                              ? "more"
                              : "up to " + NumberFormats.count((double) group.upTo()) + unit,
                          group.count(),
                          group.owed(),
                          group.lost()),
                      (a, b) ->
                          new Row(
                              a.variant,
                              a.group,
                              a.count + b.count,
                              a.owed + b.owed,
                              a.lost + b.lost)));
      rows.addAll(byLimit.values());
    }
    return Table.of(
        title,
        2,
        List.of(
            new Column<>("variant", Row::variant),
            new Column<>(measure, Row::group),
            new Column<>(counted, row -> NumberFormats.count((double) row.count)),
            new Column<>("owed", row -> NumberFormats.count((double) row.owed)),
            new Column<>("lost", row -> NumberFormats.count((double) row.lost)),
            new Column<>(
                "share",
                row ->
                    row.owed == 0
                        ? NumberFormats.NONE
                        : NumberFormats.percent((double) row.lost / (double) row.owed))),
        rows);
  }

  private Stream<RunResult> runs() {
    return variants.stream().flatMap(variant -> variant.runs().stream());
  }
}
