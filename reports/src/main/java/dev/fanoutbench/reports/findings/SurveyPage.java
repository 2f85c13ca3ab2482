package dev.fanoutbench.reports.findings;

import static java.util.stream.Collectors.toMap;

import dev.fanoutbench.reports.page.Block;
import dev.fanoutbench.reports.page.Nouns;
import dev.fanoutbench.reports.page.Numbers;
import dev.fanoutbench.reports.page.Page;
import dev.fanoutbench.reports.page.Phrases;
import dev.fanoutbench.reports.page.Table;
import dev.fanoutbench.reports.page.Table.Column;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Status;
import dev.fanoutbench.reports.result.Survey;
import dev.fanoutbench.reports.result.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The page of several results: one table of scenario by strategy, and the gist of each. */
public record SurveyPage(Survey survey, List<Part> parts) {
  /** A scenario of the survey that has a result. */
  public record Part(String folder, Result result, Page page) {}

  public Page page() {
    List<Table> matrices =
        Stream.of(
                matrix(
                    Nouns.MESSAGES,
                    "Share of owed messages lost, in the worst variant of each strategy",
                    "told: no loss was silent. dup: some came twice."),
                matrix(
                    Nouns.JOBS,
                    "Share of jobs lost, in the worst variant of each worker",
                    "dup: some were done twice. left: some stayed pending."))
            .filter(matrix -> !matrix.isEmpty())
            .toList();
    List<Block> body = new ArrayList<>(matrices);
    body.add(
        new Block.Links(
            "Scenario by scenario",
            parts.stream().map(part -> new Block.Link(part.folder, part.page)).toList()));
    parts.stream()
        .limit(1)
        .forEach(part -> body.add(Table.ofFacts("Environment", part.result.environment())));
    body.add(Pages.repeating(survey.command()));
    return new Page(
        "all scenarios",
        "What does each strategy lose, and when?",
        Phrases.counted(parts.size(), "scenario"),
        isComplete()
            ? parts.stream()
                .map(part -> part.result.status())
                .max(Status::compareTo)
                .orElse(Status.INVALID)
            : Status.INVALID,
        warnings(),
        Stream.of(Nouns.values())
            .flatMap(nouns -> designs(nouns).stream().map(design -> outcome(nouns, design)))
            .toList(),
        matrices,
        body);
  }

  private Table matrix(Nouns nouns, String title, String note) {
    List<Column<Part>> columns =
        new ArrayList<>(List.of(new Column<>("scenario", part -> part.result.name())));
    designs(nouns)
        .forEach(design -> columns.add(new Column<>(design, part -> cell(runs(part, design)))));
    return Table.of(title, 1, columns, partsOf(nouns))
        .noted(
            note
                + " refused: some publishes were not accepted. FAILED: an expectation did not hold.");
  }

  private List<Part> partsOf(Nouns nouns) {
    return parts.stream().filter(part -> Nouns.of(part.result.runs()) == nouns).toList();
  }

  /** The strategies, targets or workers that were played. */
  private List<String> designs(Nouns nouns) {
    return partsOf(nouns).stream()
        .flatMap(part -> part.result.runs().stream())
        .map(SurveyPage::strategy)
        .distinct()
        .toList();
  }

  private boolean isComplete() {
    return parts.size() == survey.scenarios().size();
  }

  private List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (!isComplete()) {
      warnings.add(
          "Only " + parts.size() + " of " + survey.scenarios().size() + " scenarios were played.");
    }
    parts.stream()
        .filter(part -> part.result.status() != Status.MET)
        .forEach(
            part ->
                part.page
                    .warnings()
                    .forEach(warning -> warnings.add(part.result.name() + ": " + warning)));
    return warnings;
  }

  private String outcome(Nouns nouns, String strategy) {
    String subject = nouns == Nouns.JOBS ? "The worker " + strategy : strategy;
    List<Part> played =
        partsOf(nouns).stream()
            .filter(part -> runs(part, strategy).stream().anyMatch(Run::valid))
            .toList();
    List<String> lossy =
        played.stream()
            .filter(
                part ->
                    runs(part, strategy).stream()
                        .anyMatch(run -> run.valid() && run.totals().lost() > 0))
            .map(part -> part.result.name())
            .toList();
    if (played.isEmpty()) {
      return subject + " gave no valid measurement.";
    }
    String all = Phrases.counted(played.size(), "scenario");
    long refused =
        notAccepted(
            played.stream()
                .flatMap(part -> runs(part, strategy).stream())
                .filter(Run::valid)
                .toList());
    return (lossy.isEmpty()
            ? subject + " lost nothing in its " + all + "."
            : "%s lost %s in %s of its %s: %s."
                .formatted(subject, nouns.items(), lossy.size(), all, Phrases.listed(lossy, "and")))
        + (refused == 0
            ? ""
            : " It did not accept " + Numbers.count((double) refused) + " of its publishes.");
  }

  private static long notAccepted(List<Run> runs) {
    return runs.stream().mapToLong(run -> run.published().notAccepted()).sum();
  }

  private static List<Run> runs(Part part, String strategy) {
    return part.result.runs().stream().filter(run -> strategy(run).equals(strategy)).toList();
  }

  private static String strategy(Run run) {
    return String.valueOf(
        run.settings()
            .getOrDefault(
                "target", run.settings().get(run.jobs() == null ? "strategy" : "worker")));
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
        runs.stream().collect(toMap(Run::name, Run::totals, Tally::plus)).values().stream()
            .mapToDouble(Tally::lostShare)
            .max()
            .orElseThrow();
    Tally all = runs.stream().map(Run::totals).reduce(Tally.ZERO, Tally::plus);
    return Numbers.percent(worst)
        + (all.lost() > 0 && all.lostSilently() == 0 ? " told" : "")
        + (notAccepted(runs) > 0 ? " refused" : "")
        + (all.duplicated() > 0 ? " dup" : "")
        + (runs.stream()
                .anyMatch(run -> run.jobs() != null && run.jobs().fates().stillPending() > 0)
            ? " left"
            : "")
        + (status == Status.FAILED ? " FAILED" : "");
  }
}
