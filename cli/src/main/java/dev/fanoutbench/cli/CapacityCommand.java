package dev.fanoutbench.cli;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.experiments.capacity.CapacitySearch;
import dev.fanoutbench.support.command.HelpOption;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fanout-bench capacity}. */
@Command(
    name = "capacity",
    description = "Finds the highest rate that holds --max-p99 with nothing lost.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nBy default: pubsub and streams, one node, 100 rooms of 10 clients. --rate is where the search starts.",
      "%nExample:",
      "  fanout-bench capacity --pin node=0 --pin redis=1 --pin generator=2-3"
    })
final class CapacityCommand implements Callable<Integer> {
  @Option(names = "--max-p99", order = 0, paramLabel = "TIME", description = "Default: 100ms.")
  private String maxP99 = "100ms";

  @Mixin final ScenarioFlags flags = new ScenarioFlags();
  @Mixin final ExperimentFlags experimentFlags = new ExperimentFlags();
  @Mixin final HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Scenario scenario = CapacitySearch.scenario(flags.overrides()).withTargets(flags.targets());
    Duration limit =
        ValueTypes.duration(Duration.ZERO, Duration.ofDays(365))
            .read("max-p99", new ConfigNode.Text("--max-p99", maxP99));
    return experimentFlags.execute(
        List.of(scenario),
        context ->
            new CapacitySearch(context, limit)
                .run(scenario, experimentFlags.out.folderFor(scenario.name())));
  }
}
