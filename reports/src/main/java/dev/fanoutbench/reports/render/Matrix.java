package dev.fanoutbench.reports.render;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Status;
import dev.fanoutbench.reports.result.Tally;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Several results in one table, of scenario by strategy. */
public final class Matrix {
  private Matrix() {}

  /** Writes the table into the folder as {@code summary.md}, and returns it for a terminal. */
  public static String render(ResultFolder folder, List<Result> results) throws IOException {
    List<String> strategies =
        results.stream()
            .flatMap(result -> result.runs().stream())
            .map(Matrix::strategy)
            .distinct()
            .toList();
    List<List<String>> rows = new ArrayList<>();
    for (Result result : results) {
      List<String> row = new ArrayList<>(List.of(result.name()));
      for (String strategy : strategies) {
        row.add(
            cell(result.runs().stream().filter(run -> strategy(run).equals(strategy)).toList()));
      }
      rows.add(row);
    }
    Table table =
        new Table(
            "Share of owed messages lost, in the worst variant of each strategy",
            1,
            Stream.concat(Stream.of("scenario"), strategies.stream()).toList(),
            rows);
    String legend =
        "told: no loss was silent. dup: some came twice. FAILED: an expectation did not hold.";
    return new Summary(List.of(table), legend).render(folder);
  }

  private static String strategy(Run run) {
    return String.valueOf(run.settings().getOrDefault("target", run.settings().get("strategy")));
  }

  private static String cell(List<Run> runs) {
    if (runs.isEmpty()) {
      return Numbers.NONE;
    }
    Status status = Status.of(runs);
    if (status == Status.INVALID) {
      return "NOT VALID";
    }
    double worst =
        runs.stream()
            .mapToDouble(run -> (double) run.totals().lost() / Math.max(1, run.totals().owed()))
            .max()
            .orElseThrow();
    Tally all = runs.stream().map(Run::totals).reduce(Tally.ZERO, Tally::plus);
    return Numbers.percent(worst)
        + (all.lost() > 0 && all.lostSilently() == 0 ? " told" : "")
        + (all.duplicated() > 0 ? " dup" : "")
        + (status == Status.FAILED ? " FAILED" : "");
  }
}
