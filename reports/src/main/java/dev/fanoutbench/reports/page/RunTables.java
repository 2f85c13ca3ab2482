package dev.fanoutbench.reports.page;

import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.ExpectationResult;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.summary.AffectedClient;
import dev.fanoutbench.reports.timeline.TimelineBuilder;
import dev.fanoutbench.reports.view.ClientTimelines;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The tables of a result whose rows are not variants. */
record RunTables(ScenarioResult result) {

  /** Repeats a run that has no saved command. The scenario in a result is a valid scenario file. */
  private static final String RERUN_COMMAND =
      "jq .scenario result.json > scenario.json && fanout-bench run scenario.json";

  Table worstClients() {
    List<AffectedClient> worst = AffectedClient.worstOf(result);
    return Table.of(
            "The worst-served clients",
            3,
            List.of(
                new Table.Column<>("run", affected -> result.label(affected.run())),
                new Table.Column<>(
                    "client", affected -> Integer.toString(affected.client().client())),
                new Table.Column<>("room", affected -> affected.client().room()),
                count("owed", Tally::owed),
                count("lost", Tally::lost),
                count("silently", Tally::lostSilently),
                count("duplicated", Tally::duplicated),
                count("out of order", Tally::outOfOrder),
                count("disconnects", Tally::disconnects)),
            worst)
        .withLinks(
            1,
            worst.stream()
                .map(
                    affected ->
                        ClientTimelines.link(
                            affected.client().client(), TimelineBuilder.runId(affected.run())))
                .toList())
        .withNote(
            "Up to "
                + AffectedClient.WORST_CLIENTS
                + " of each variant; a number opens that client's timeline. clients.csv has them all.");
  }

  Table faults() {
    List<List<String>> rows = new ArrayList<>();
    for (RunResult run : result.runs()) {
      for (FaultRecord fault : run.faults()) {
        rows.add(
            List.of(
                result.label(run),
                fault.fault(),
                NumberFormats.count(fault.atMs()),
                NumberFormats.count(fault.endMs() - fault.atMs()),
                fault.recoveryMs() == null ? "never" : NumberFormats.count(fault.recoveryMs()),
                NumberFormats.count(fault.longestSilenceMs())));
      }
    }
    return new Table(
        "Faults, in ms",
        "",
        2,
        List.of("run", "fault", "at", "lasted", "recovery", "longest silence"),
        rows);
  }

  Table expectations() {
    List<List<String>> rows = new ArrayList<>();
    for (RunResult run : result.runs()) {
      for (ExpectationResult expectation : run.expectations()) {
        rows.add(
            List.of(
                result.label(run),
                expectation.expectation(),
                expectation.held() ? "held" : "FAILED",
                expectation.measured()));
      }
    }
    return new Table(
        "Expectations", "", 3, List.of("run", "expectation", "verdict", "measured"), rows);
  }

  /** Returns the environment table, with each value of Redis's settings, and the repeat command. */
  List<PageSection> environmentSections() {
    Map<String, String> facts = new LinkedHashMap<>(result.environment());
    result.runs().stream()
        .flatMap(run -> run.redis().entrySet().stream())
        .filter(fact -> !fact.getValue().isEmpty())
        .distinct()
        .forEach(
            fact ->
                facts.merge(
                    "Redis: " + fact.getKey(),
                    fact.getValue(),
                    (one, other) -> one + " or " + other));
    boolean canRerun =
        result.capacities().isEmpty()
            && result.runs().stream().noneMatch(run -> run.settings().containsKey("target"));
    return List.of(
        Table.ofKeyValues("Environment", facts),
        PageFactory.repeatCommand(
            result.command() == null && canRerun ? RERUN_COMMAND : result.command()));
  }

  private static Table.Column<AffectedClient> count(String header, ToLongFunction<Tally> count) {
    return new Table.Column<>(
        header,
        affected -> NumberFormats.count((double) count.applyAsLong(affected.client().tally())));
  }
}
