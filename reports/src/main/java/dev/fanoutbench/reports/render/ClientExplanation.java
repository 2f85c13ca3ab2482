package dev.fanoutbench.reports.render;

import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.reports.files.JmhFile;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.timeline.TimelineBuilder;
import dev.fanoutbench.reports.view.ClientTimeline;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.reports.view.WorkloadTerms;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One client's timeline in each run of a saved result, as text for a terminal. */
public final class ClientExplanation {
  private static final int MAX_RUNS_NAMED = 12;

  private final int client;
  private final @Nullable String chosenRun;
  private final int maxEvents;
  private final List<String> sections = new ArrayList<>();
  private final Set<String> runIds = new LinkedHashSet<>();

  /** The numbers of all clients in the runs that were read. */
  private final IntSummaryStatistics clientNumbers = new IntSummaryStatistics();

  private boolean runFound;
  private boolean clientFound;

  private ClientExplanation(int client, @Nullable String chosenRun, int maxEvents) {
    this.client = client;
    this.chosenRun = chosenRun;
    this.maxEvents = maxEvents;
  }

  /**
   * Reads the folder of a result or of a suite, and writes nothing.
   *
   * @param run a variant's name, or a run's label, folder or number; null for every run
   * @param full whether a long timeline keeps all its events
   * @throws IllegalArgumentException if the folder has no such run or client
   */
  public static String of(ResultFolder folder, int client, @Nullable String run, boolean full)
      throws IOException {
    ClientExplanation explanation =
        new ClientExplanation(client, run, full ? Integer.MAX_VALUE : ClientTimeline.MAX_EVENTS);
    if (folder.hasFile(ResultFolder.SUITE_FILE)) {
      for (String scenario : folder.suite().scenarios()) {
        if (folder.scenarioFolder(scenario).hasFile(ResultFolder.RESULT_FILE)) {
          explanation.addResult(folder.scenarioFolder(scenario));
        }
      }
    } else if (folder.hasFile(JmhFile.NAME) && !folder.hasFile(ResultFolder.RESULT_FILE)) {
      throw badInput(folder, "holds the microbenchmarks of bench, which have no clients");
    } else {
      explanation.addResult(folder);
    }
    return explanation.text(folder);
  }

  private void addResult(ResultFolder folder) throws IOException {
    ScenarioResult result = folder.result();
    if (result.gate() != null && result.runs().isEmpty()) {
      throw badInput(
          folder, "is a gate with no runs of its own; explain one of the results that it compared");
    }
    result.runs().forEach(run -> runIds.add(TimelineBuilder.runId(run)));
    List<RunResult> chosen = selectRuns(result);
    if (chosen.isEmpty()) {
      return;
    }
    runFound = true;
    WorkloadTerms nouns = WorkloadTerms.of(result.runs());
    sections.add(
        TextRenderer.paragraph(result.name() + ": " + nouns.row() + " " + client)
            + TextRenderer.paragraph(nouns.timesNote())
            + (result.capacities().isEmpty()
                ? ""
                : "Of a search for capacity, only each variant's last run is shown.\n"));
    for (RunResult run : chosen) {
      addRun(folder, result, run, nouns);
    }
  }

  private List<RunResult> selectRuns(ScenarioResult result) {
    return result.runs().stream()
        .filter(
            run ->
                chosenRun == null
                    || List.of(
                            run.name(),
                            result.label(run),
                            run.folder(),
                            TimelineBuilder.runId(run),
                            TimelineBuilder.runId(run).replaceFirst("-.*", ""))
                        .contains(chosenRun))
        .toList();
  }

  private void addRun(
      ResultFolder folder, ScenarioResult result, RunResult run, WorkloadTerms nouns)
      throws IOException {
    List<History.Client> found = new ArrayList<>();
    folder.readHistory(
        run,
        each -> {
          clientNumbers.accept(each.client());
          if (each.client() == client) {
            found.add(each);
          }
        });
    if (found.isEmpty() && run.clients().stream().anyMatch(each -> each.client() == client)) {
      throw new IOException(
          Phrases.printable(
              "%s/history.json.gz is damaged: it lacks %s %s"
                  .formatted(folder.path().resolve(run.folder()), nouns.row(), client)));
    }
    TimelineBuilder builder = new TimelineBuilder(result, run);
    clientFound |= !found.isEmpty();
    sections.add(
        TextRenderer.paragraph(builder.heading())
            + (found.isEmpty()
                ? "This run has no " + nouns.row() + " " + client + ".\n"
                : TextRenderer.of(builder.timeline(found, maxEvents))));
  }

  private String text(ResultFolder folder) {
    if (runIds.isEmpty()) {
      throw badInput(folder, "has no run that finished");
    }
    if (!runFound) {
      List<String> named = runIds.stream().limit(MAX_RUNS_NAMED).toList();
      String more =
          runIds.size() > named.size() ? " and " + (runIds.size() - named.size()) + " more" : "";
      throw badInput(
          folder,
          "has no run \"%s\"; its runs are %s%s"
              .formatted(chosenRun, String.join(", ", named), more));
    }
    if (!clientFound) {
      throw badInput(
          folder,
          "has no client "
              + client
              + (clientNumbers.getCount() == 0
                  ? ", nor any other"
                  : "; the numbers run from "
                      + clientNumbers.getMin()
                      + " to "
                      + clientNumbers.getMax()));
    }
    return String.join("\n", sections);
  }

  private static IllegalArgumentException badInput(ResultFolder folder, String why) {
    return new IllegalArgumentException(Phrases.printable(folder.path() + " " + why));
  }
}
