package dev.fanoutbench.experiments;

import dev.fanoutbench.chaos.run.RunProgress;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.reports.render.Report;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Survey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Plays several scenarios one after another, and reports on them as a survey. */
public record Tour(Lab lab) {
  /** Each scenario gets a folder of its name within {@code out}. The worst status counts. */
  public Report run(List<Scenario> scenarios, Path out) throws IOException, InterruptedException {
    for (Scenario scenario : scenarios) {
      lab.check(scenario);
    }
    Survey survey =
        new Survey(Result.FORMAT, scenarios.stream().map(Scenario::name).toList(), lab.command());
    try (Notebook notebook = new Notebook(lab, out)) {
      for (int i = 0; i < scenarios.size(); i++) {
        Scenario scenario = scenarios.get(i);
        Lab part = labFor(scenario, runsIn(scenarios.subList(0, i)), runsIn(scenarios));
        Path own = notebook.folder().within(scenario.name()).path();
        var unused = new Comparison(part).run(scenario, own, () -> notebook.save(survey));
      }
      return notebook.report();
    }
  }

  /** Its progress is that of the whole tour, and its command that of the one scenario. */
  private Lab labFor(Scenario scenario, int runsBefore, int runsInAll) {
    return new Lab(
        lab.workspace(),
        lab.redis(),
        lab.traced(),
        lab.sharding(),
        new Progress() {
          @Override
          public void begins(String description, int done, int total) {
            lab.progress().begins(description, runsBefore + done, runsInAll);
          }

          @Override
          public void follow(RunProgress run) {
            lab.progress().follow(run);
          }
        },
        lab.command() == null
            ? null
            : lab.command().replaceFirst(" --all\\S*", " " + scenario.name()));
  }

  private static int runsIn(List<Scenario> scenarios) {
    return scenarios.stream().mapToInt(each -> each.variants().size() * each.repeat()).sum();
  }
}
