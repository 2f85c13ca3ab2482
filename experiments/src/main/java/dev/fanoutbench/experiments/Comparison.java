package dev.fanoutbench.experiments;

import static java.util.stream.Collectors.toCollection;

import dev.fanoutbench.chaos.run.Preflight;
import dev.fanoutbench.chaos.run.Runner;
import dev.fanoutbench.chaos.run.Trial;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.Report;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Plays every variant of a scenario, as often as it asks, and reports on them together. */
public record Comparison(Lab lab) {

  /** The result is saved after each run, so that an interruption loses one run at most. */
  public Report run(Scenario scenario, Path out) throws IOException, InterruptedException {
    Preflight.check(scenario, lab.redis());
    ResultFolder folder = ResultFolder.create(out);
    Runner runner = lab.runner(folder);
    Map<String, String> environment = lab.environment();
    List<Variant> variants = scenario.variants();
    int planned = variants.size() * scenario.repeat();
    Random order = new Random(scenario.seed());
    SortedMap<Integer, Run> runs = new TreeMap<>();
    for (int repeat = 0; repeat < scenario.repeat(); repeat++) {
      for (int index : shuffled(variants.size(), order)) {
        Variant variant = variants.get(index);
        lab.progress().begins(scenario.name() + ": " + variant.name(), runs.size(), planned);
        String runFolder = folder.newRunFolder(runs.size() + 1, variant.name());
        runs.put(
            index * scenario.repeat() + repeat,
            runner.play(new Trial(variant, repeat + 1, scenario.seed() + repeat, runFolder)));
        folder.save(
            new Result(
                Result.FORMAT,
                scenario.json(),
                scenario.setup(),
                environment,
                planned,
                List.copyOf(runs.values()),
                List.of()));
      }
    }
    return Report.render(folder);
  }

  /** In a fixed order, a drift of the machine would always favour the same variant. */
  private static List<Integer> shuffled(int count, Random order) {
    List<Integer> indexes = IntStream.range(0, count).boxed().collect(toCollection(ArrayList::new));
    Collections.shuffle(indexes, order);
    return indexes;
  }
}
