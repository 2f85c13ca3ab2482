package dev.fanoutbench.reports.findings;

import static java.util.Comparator.comparing;

import dev.fanoutbench.reports.page.Block;
import dev.fanoutbench.reports.page.Numbers;
import dev.fanoutbench.reports.page.Stories;
import dev.fanoutbench.reports.page.Table;
import dev.fanoutbench.reports.result.ClientTally;
import dev.fanoutbench.reports.result.FaultRecord;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Tally;
import dev.fanoutbench.reports.result.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The tables of a result whose rows are not variants. */
record RunTables(Result result) {
  private static final int WORST_CLIENTS = 5;

  /** The scenario in a result is a scenario file. */
  private static final String REPLAY =
      "jq .scenario result.json > scenario.json && fanout-bench run scenario.json";

  record Victim(Run run, ClientTally client) {}

  /** The few clients of each variant that fared worst. */
  List<Victim> worstServed() {
    return result.byVariant().values().stream()
        .flatMap(
            runs ->
                runs.stream()
                    .flatMap(run -> run.clients().stream().map(client -> new Victim(run, client)))
                    .filter(victim -> Tally.BY_HARM.compare(victim.client.tally(), Tally.ZERO) > 0)
                    .sorted(comparing(victim -> victim.client.tally(), Tally.BY_HARM.reversed()))
                    .limit(WORST_CLIENTS))
        .toList();
  }

  Table worstClients() {
    List<Victim> worst = worstServed();
    return Table.of(
            "The worst-served clients",
            3,
            List.of(
                new Table.Column<>("run", victim -> result.label(victim.run)),
                new Table.Column<>("client", victim -> Integer.toString(victim.client.client())),
                new Table.Column<>("room", victim -> victim.client.room()),
                count("owed", Tally::owed),
                count("lost", Tally::lost),
                count("silently", Tally::lostSilently),
                count("duplicated", Tally::duplicated),
                count("out of order", Tally::outOfOrder),
                count("disconnects", Tally::disconnects)),
            worst)
        .linked(
            1,
            worst.stream()
                .map(victim -> Stories.link(victim.client.client(), StoryWriter.id(victim.run)))
                .toList())
        .noted(
            "Up to "
                + WORST_CLIENTS
                + " of each variant; a number opens that client's story. clients.csv has them all.");
  }

  Table faults() {
    List<List<String>> rows = new ArrayList<>();
    for (Run run : result.runs()) {
      for (FaultRecord fault : run.faults()) {
        rows.add(
            List.of(
                result.label(run),
                fault.fault(),
                Numbers.count(fault.atMs()),
                Numbers.count(fault.endMs() - fault.atMs()),
                fault.recoveryMs() == null ? "never" : Numbers.count(fault.recoveryMs()),
                Numbers.count(fault.longestSilenceMs())));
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
    for (Run run : result.runs()) {
      for (Verdict verdict : run.expectations()) {
        rows.add(
            List.of(
                result.label(run),
                verdict.expectation(),
                verdict.held() ? "held" : "FAILED",
                verdict.measured()));
      }
    }
    return new Table(
        "Expectations", "", 3, List.of("run", "expectation", "verdict", "measured"), rows);
  }

  /** The environment, with each value that Redis's settings had, and the command. */
  List<Block> origin() {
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
    boolean replayable =
        result.capacities().isEmpty()
            && result.runs().stream().noneMatch(run -> run.settings().containsKey("target"));
    return List.of(
        Table.ofFacts("Environment", facts),
        Pages.repeating(result.command() == null && replayable ? REPLAY : result.command()));
  }

  private static Table.Column<Victim> count(String header, ToLongFunction<Tally> count) {
    return new Table.Column<>(
        header, victim -> Numbers.count((double) count.applyAsLong(victim.client.tally())));
  }
}
