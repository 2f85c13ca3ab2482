package dev.fanoutbench.experiments.compare;

import static java.util.stream.Collectors.toCollection;

import dev.fanoutbench.chaos.run.DurationFit;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.experiments.run.ExperimentContext;
import dev.fanoutbench.experiments.run.ResultRecorder;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.testbed.fleet.ProgramBuild;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Runs every variant of a scenario, with its repeats, and reports on them together. */
public record VariantComparison(ExperimentContext context) {
  /** A callback that runs after each run is saved. */
  interface AfterSave {
    void run() throws IOException;
  }

  public RenderedReport run(Scenario scenario, Path out) throws IOException, InterruptedException {
    return run(scenario, out, () -> {});
  }

  RenderedReport run(Scenario scenario, Path out, AfterSave afterSave)
      throws IOException, InterruptedException {
    context.check(scenario);
    DurationFit fit = new DurationFit(context.sharding());
    try (ResultRecorder recorder = new ResultRecorder(context, out)) {
      return recorder.untilRunsFit(() -> runAll(scenario, fit, recorder, afterSave));
    }
  }

  private RenderedReport runAll(
      Scenario written, DurationFit fit, ResultRecorder recorder, AfterSave afterSave)
      throws IOException, InterruptedException {
    Scenario scenario = fit.apply(written);
    List<Variant> variants = scenario.variants();
    int planned = variants.size() * scenario.repeat();
    Random order = new Random(scenario.seed());
    SortedMap<Integer, RunResult> runs = new TreeMap<>();
    for (int repeat = 0; repeat < scenario.repeat(); repeat++) {
      for (int index : shuffled(variants.size(), order)) {
        Variant variant = variants.get(index);
        context
            .progress()
            .runStarted(scenario.name() + ": " + variant.name(), runs.size(), planned);
        runs.put(
            index * scenario.repeat() + repeat,
            recorder.run(
                variant,
                ProgramBuild.CURRENT,
                repeat + 1,
                scenario.seed() + repeat,
                variant.name(),
                fit.watcher(written, index)));
        recorder.save(
            context.result(scenario, planned, List.copyOf(runs.values())).withNotes(fit.notes()));
        afterSave.run();
      }
    }
    return recorder.report();
  }

  /** Returns shuffled indexes. In a fixed order, machine drift would always favour one variant. */
  public static List<Integer> shuffled(int count, Random order) {
    List<Integer> indexes = IntStream.range(0, count).boxed().collect(toCollection(ArrayList::new));
    Collections.shuffle(indexes, order);
    return indexes;
  }
}
