package dev.fanoutbench.experiments.compare;

import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.experiments.run.ExperimentContext;
import dev.fanoutbench.experiments.run.ResultRecorder;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.result.SuiteResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs several scenarios one after another, and reports on them as a suite. */
public record SuiteRunner(ExperimentContext context) {
  /** Saves each scenario in its own subfolder of {@code out}. The suite has the worst status. */
  public RenderedReport run(List<Scenario> scenarios, Path out)
      throws IOException, InterruptedException {
    for (Scenario scenario : scenarios) {
      context.check(scenario);
    }
    SuiteResult suite =
        new SuiteResult(
            ScenarioResult.FORMAT,
            scenarios.stream().map(Scenario::name).toList(),
            context.command());
    try (ResultRecorder recorder = new ResultRecorder(context, out)) {
      for (int i = 0; i < scenarios.size(); i++) {
        Scenario scenario = scenarios.get(i);
        ExperimentContext scenarioContext =
            contextFor(scenario, runsIn(scenarios.subList(0, i)), runsIn(scenarios));
        Path scenarioFolder = recorder.folder().scenarioFolder(scenario.name()).path();
        var unused =
            new VariantComparison(scenarioContext)
                .run(scenario, scenarioFolder, () -> recorder.save(suite));
      }
      return recorder.report();
    }
  }

  /** Returns a context with the whole suite's progress, and the command for this one scenario. */
  private ExperimentContext contextFor(Scenario scenario, int runsBefore, int runsInAll) {
    return context.part(
        runsBefore,
        runsInAll,
        context.command() == null
            ? null
            : context.command().replaceFirst(" --all\\S*", " " + scenario.name()));
  }

  private static int runsIn(List<Scenario> scenarios) {
    return scenarios.stream().mapToInt(each -> each.variants().size() * each.repeat()).sum();
  }
}
