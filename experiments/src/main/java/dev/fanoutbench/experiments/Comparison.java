package dev.fanoutbench.experiments;

import static java.util.stream.Collectors.toCollection;

import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.reports.render.Report;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.testbed.fleet.Build;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Plays every variant of a scenario, as often as it asks, and reports on them together. */
public record Comparison(Lab lab) {
  /** An action that follows the saving of each run. */
  interface AfterSave {
    void run() throws IOException;
  }

  public Report run(Scenario scenario, Path out) throws IOException, InterruptedException {
    return run(scenario, out, () -> {});
  }

  Report run(Scenario scenario, Path out, AfterSave afterSave)
      throws IOException, InterruptedException {
    lab.check(scenario);
    List<Variant> variants = scenario.variants();
    int planned = variants.size() * scenario.repeat();
    Random order = new Random(scenario.seed());
    SortedMap<Integer, Run> runs = new TreeMap<>();
    try (Notebook notebook = new Notebook(lab, out)) {
      for (int repeat = 0; repeat < scenario.repeat(); repeat++) {
        for (int index : shuffled(variants.size(), order)) {
          Variant variant = variants.get(index);
          lab.progress().begins(scenario.name() + ": " + variant.name(), runs.size(), planned);
          runs.put(
              index * scenario.repeat() + repeat,
              notebook.play(
                  variant, Build.THIS, repeat + 1, scenario.seed() + repeat, variant.name()));
          notebook.save(lab.result(scenario, planned, List.copyOf(runs.values())));
          afterSave.run();
        }
      }
      return notebook.report();
    }
  }

  /** In a fixed order, a drift of the machine would always favour the same variant. */
  static List<Integer> shuffled(int count, Random order) {
    List<Integer> indexes = IntStream.range(0, count).boxed().collect(toCollection(ArrayList::new));
    Collections.shuffle(indexes, order);
    return indexes;
  }
}
