package dev.fanoutbench.reports.render;

import dev.fanoutbench.reports.files.JmhFile;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.findings.StoryWriter;
import dev.fanoutbench.reports.page.Nouns;
import dev.fanoutbench.reports.page.Phrases;
import dev.fanoutbench.reports.page.Story;
import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One client's story in each run of a saved result, as text for a terminal. */
public final class Explanation {
  private static final int MAX_RUNS_NAMED = 12;

  private final int client;
  private final @Nullable String chosenRun;
  private final int maxEvents;
  private final List<String> sections = new ArrayList<>();
  private final Set<String> runIds = new LinkedHashSet<>();

  /** The numbers of all clients in the runs that were read. */
  private final IntSummaryStatistics numbers = new IntSummaryStatistics();

  private boolean runFound;
  private boolean clientFound;

  private Explanation(int client, @Nullable String chosenRun, int maxEvents) {
    this.client = client;
    this.chosenRun = chosenRun;
    this.maxEvents = maxEvents;
  }

  /**
   * Reads the folder of a result or of a survey, and writes nothing.
   *
   * @param run a variant's name, or a run's label, folder or number; none for every run
   * @param full whether a long story keeps all its events
   * @throws IllegalArgumentException if the folder has no such run or client
   */
  public static String of(ResultFolder folder, int client, @Nullable String run, boolean full)
      throws IOException {
    Explanation explanation =
        new Explanation(client, run, full ? Integer.MAX_VALUE : Story.MAX_EVENTS);
    if (folder.holds(ResultFolder.SURVEY)) {
      for (String scenario : folder.survey().scenarios()) {
        if (folder.within(scenario).holds(ResultFolder.RESULT)) {
          explanation.addResult(folder.within(scenario));
        }
      }
    } else if (folder.holds(JmhFile.NAME) && !folder.holds(ResultFolder.RESULT)) {
      throw refusal(folder, "holds the microbenchmarks of bench, which have no clients");
    } else {
      explanation.addResult(folder);
    }
    return explanation.text(folder);
  }

  private void addResult(ResultFolder folder) throws IOException {
    Result result = folder.result();
    if (result.gate() != null && result.runs().isEmpty()) {
      throw refusal(
          folder, "is a gate with no runs of its own; explain one of the results that it compared");
    }
    result.runs().forEach(run -> runIds.add(StoryWriter.id(run)));
    List<Run> chosen = chosenAmong(result);
    if (chosen.isEmpty()) {
      return;
    }
    runFound = true;
    Nouns nouns = Nouns.of(result.runs());
    sections.add(
        PlainText.paragraph(result.name() + ": " + nouns.row() + " " + client)
            + PlainText.paragraph(nouns.timesNote())
            + (result.capacities().isEmpty()
                ? ""
                : "Of a search for capacity, only each variant's last run is shown.\n"));
    for (Run run : chosen) {
      addRun(folder, result, run, nouns);
    }
  }

  private List<Run> chosenAmong(Result result) {
    return result.runs().stream()
        .filter(
            run ->
                chosenRun == null
                    || List.of(
                            run.name(),
                            result.label(run),
                            run.folder(),
                            StoryWriter.id(run),
                            StoryWriter.id(run).replaceFirst("-.*", ""))
                        .contains(chosenRun))
        .toList();
  }

  private void addRun(ResultFolder folder, Result result, Run run, Nouns nouns) throws IOException {
    List<History.Client> found = new ArrayList<>();
    folder.readHistory(
        run,
        each -> {
          numbers.accept(each.client());
          if (each.client() == client && found.isEmpty()) {
            found.add(each);
          }
        });
    if (found.isEmpty() && run.clients().stream().anyMatch(each -> each.client() == client)) {
      throw new IOException(
          Phrases.printable(
              "%s/history.json.gz is damaged: it lacks %s %s"
                  .formatted(folder.path().resolve(run.folder()), nouns.row(), client)));
    }
    StoryWriter writer = new StoryWriter(result, run);
    clientFound |= !found.isEmpty();
    sections.add(
        PlainText.paragraph(writer.heading())
            + (found.isEmpty()
                ? "This run has no " + nouns.row() + " " + client + ".\n"
                : PlainText.of(writer.story(found.get(0), maxEvents))));
  }

  private String text(ResultFolder folder) {
    if (runIds.isEmpty()) {
      throw refusal(folder, "has no run that finished");
    }
    if (!runFound) {
      List<String> named = runIds.stream().limit(MAX_RUNS_NAMED).toList();
      String more =
          runIds.size() > named.size() ? " and " + (runIds.size() - named.size()) + " more" : "";
      throw refusal(
          folder,
          "has no run \"%s\"; its runs are %s%s"
              .formatted(chosenRun, String.join(", ", named), more));
    }
    if (!clientFound) {
      throw refusal(
          folder,
          "has no client "
              + client
              + (numbers.getCount() == 0
                  ? ", nor any other"
                  : "; the numbers run from " + numbers.getMin() + " to " + numbers.getMax()));
    }
    return String.join("\n", sections);
  }

  private static IllegalArgumentException refusal(ResultFolder folder, String why) {
    return new IllegalArgumentException(Phrases.printable(folder.path() + " " + why));
  }
}
