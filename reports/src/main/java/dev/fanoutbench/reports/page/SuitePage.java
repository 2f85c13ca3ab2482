package dev.fanoutbench.reports.page;

import static java.util.stream.Collectors.toMap;

import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.result.SuiteResult;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.reports.view.ReportPage;
import dev.fanoutbench.reports.view.Table;
import dev.fanoutbench.reports.view.Table.Column;
import dev.fanoutbench.reports.view.WorkloadTerms;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The page of a suite: a matrix of scenario by strategy, and each scenario's verdict. */
public record SuitePage(SuiteResult suite, List<Part> parts) {
  /** A scenario of the suite that has a result. */
  public record Part(String folder, ScenarioResult result, ReportPage page) {}

  public ReportPage page() {
    List<Table> matrices =
        Stream.of(
                matrix(
                    WorkloadTerms.MESSAGES,
                    "Share of owed messages lost, in the worst variant of each strategy",
                    "told: no loss was silent. dup: some came twice."),
                matrix(
                    WorkloadTerms.JOBS,
                    "Share of jobs lost, in the worst variant of each worker",
                    "dup: some were done twice. left: some stayed pending."))
            .filter(matrix -> !matrix.isEmpty())
            .toList();
    List<PageSection> body = new ArrayList<>(matrices);
    body.add(
        new PageSection.Links(
            "Scenario by scenario",
            parts.stream().map(part -> new PageSection.Link(part.folder, part.page)).toList()));
    parts.stream()
        .limit(1)
        .forEach(part -> body.add(Table.ofKeyValues("Environment", part.result.environment())));
    body.add(PageFactory.repeatCommand(suite.command()));
    return new ReportPage(
        "all scenarios",
        "What does each strategy lose, and when?",
        Phrases.pluralize(parts.size(), "scenario"),
        isComplete()
            ? parts.stream()
                .map(part -> part.result.status())
                .max(ResultStatus::compareTo)
                .orElse(ResultStatus.INVALID)
            : ResultStatus.INVALID,
        warnings(),
        Stream.of(WorkloadTerms.values())
            .flatMap(nouns -> designs(nouns).stream().map(design -> outcome(nouns, design)))
            .toList(),
        matrices,
        body);
  }

  private Table matrix(WorkloadTerms nouns, String title, String note) {
    List<Column<Part>> columns =
        new ArrayList<>(List.of(new Column<>("scenario", part -> part.result.name())));
    designs(nouns)
        .forEach(design -> columns.add(new Column<>(design, part -> cell(runs(part, design)))));
    return Table.of(title, 1, columns, partsOf(nouns))
        .withNote(
            note
                + " refused: some publishes were not accepted. FAILED: an expectation did not hold.");
  }

  private List<Part> partsOf(WorkloadTerms nouns) {
    return parts.stream().filter(part -> WorkloadTerms.of(part.result.runs()) == nouns).toList();
  }

  /** Returns the strategies, targets or workers that were run. */
  private List<String> designs(WorkloadTerms nouns) {
    return partsOf(nouns).stream()
        .flatMap(part -> part.result.runs().stream())
        .map(SuitePage::strategy)
        .distinct()
        .toList();
  }

  private boolean isComplete() {
    return parts.size() == suite.scenarios().size();
  }

  private List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (!isComplete()) {
      warnings.add(
          "Only " + parts.size() + " of " + suite.scenarios().size() + " scenarios were run.");
    }
    parts.stream()
        .filter(part -> part.result.status() != ResultStatus.MET)
        .forEach(
            part ->
                part.page
                    .warnings()
                    .forEach(warning -> warnings.add(part.result.name() + ": " + warning)));
    return warnings;
  }

  private String outcome(WorkloadTerms nouns, String strategy) {
    String subject = nouns == WorkloadTerms.JOBS ? "The worker " + strategy : strategy;
    List<Part> measured =
        partsOf(nouns).stream()
            .filter(part -> runs(part, strategy).stream().anyMatch(RunResult::valid))
            .toList();
    List<String> lossy =
        measured.stream()
            .filter(
                part ->
                    runs(part, strategy).stream()
                        .anyMatch(run -> run.valid() && run.totals().lost() > 0))
            .map(part -> part.result.name())
            .toList();
    if (measured.isEmpty()) {
      return subject + " gave no valid measurement.";
    }
    String all = Phrases.pluralize(measured.size(), "scenario");
    long refused =
        notAccepted(
            measured.stream()
                .flatMap(part -> runs(part, strategy).stream())
                .filter(RunResult::valid)
                .toList());
    return (lossy.isEmpty()
            ? subject + " lost nothing in its " + all + "."
            : "%s lost %s in %s of its %s: %s."
                .formatted(subject, nouns.items(), lossy.size(), all, Phrases.join(lossy, "and")))
        + (refused == 0
            ? ""
            : " It did not accept " + NumberFormats.count((double) refused) + " of its publishes.");
  }

  private static long notAccepted(List<RunResult> runs) {
    return runs.stream().mapToLong(run -> run.published().notAccepted()).sum();
  }

  private static List<RunResult> runs(Part part, String strategy) {
    return part.result.runs().stream().filter(run -> strategy(run).equals(strategy)).toList();
  }

  private static String strategy(RunResult run) {
    return String.valueOf(
        run.settings()
            .getOrDefault(
                "target", run.settings().get(run.jobs() == null ? "strategy" : "worker")));
  }

  private static String cell(List<RunResult> runs) {
    if (runs.isEmpty()) {
      return NumberFormats.NONE;
    }
    ResultStatus status = ResultStatus.of(runs);
    if (status == ResultStatus.INVALID) {
      return "NOT VALID";
    }
    double worst =
        runs.stream()
            .collect(toMap(RunResult::name, RunResult::totals, Tally::plus))
            .values()
            .stream()
            .mapToDouble(Tally::lostShare)
            .max()
            .orElseThrow();
    Tally all = runs.stream().map(RunResult::totals).reduce(Tally.ZERO, Tally::plus);
    return NumberFormats.percent(worst)
        + (all.lost() > 0 && all.lostSilently() == 0 ? " told" : "")
        + (notAccepted(runs) > 0 ? " refused" : "")
        + (all.duplicated() > 0 ? " dup" : "")
        + (runs.stream()
                .anyMatch(run -> run.jobs() != null && run.jobs().fates().stillPending() > 0)
            ? " left"
            : "")
        + (status == ResultStatus.FAILED ? " FAILED" : "");
  }
}
