package dev.fanoutbench.cli;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.run.ShardingMode;
import dev.fanoutbench.chaos.scenario.BuiltInScenarios;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.experiments.compare.SuiteRunner;
import dev.fanoutbench.experiments.compare.VariantComparison;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.support.command.HelpOption;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fanout-bench run}. */
@Command(
    name = "run",
    description = "Runs a scenario on each of its variants, and compares them.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  fanout-bench run",
      "  fanout-bench run steady --strategy pubsub,streams --clients 1000",
      "  fanout-bench run my.yaml --repeat 5",
      "  fanout-bench run --target my-server.yaml --strategy streams"
    })
final class RunCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "SCENARIO",
      description = "A built-in scenario or a file. Default: " + BuiltInScenarios.DEFAULT + ".")
  private @Nullable String scenario;

  @Option(
      names = "--all",
      order = 0,
      description = "Run every built-in scenario, and print one matrix.")
  private boolean all;

  @Option(
      names = "--shards",
      order = 13,
      paramLabel = "N",
      description = "Split the clients and publishers over N processes.")
  private @Nullable Integer shards;

  @Mixin final ScenarioFlags flags = new ScenarioFlags();

  @Mixin final ExperimentFlags experimentFlags = new ExperimentFlags();
  @Mixin final HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Scenario> scenarios = scenarios();
    Path out = experimentFlags.out.folderFor(all ? "all" : scenarios.get(0).name());
    return experimentFlags.execute(
        scenarios,
        shards == null ? ShardingMode.NONE : new ShardingMode.Local(shards),
        context ->
            all
                ? new SuiteRunner(context).run(scenarios, out)
                : new VariantComparison(context).run(scenarios.get(0), out));
  }

  private List<Scenario> scenarios() throws IOException {
    if (!all) {
      return List.of(
          ScenarioFile.open(
                  requireNonNullElse(scenario, BuiltInScenarios.DEFAULT), flags.overrides())
              .withTargets(flags.targets()));
    }
    if (scenario != null) {
      throw new IllegalArgumentException("give a scenario or --all, not both");
    }
    List<TargetSpec> targets = flags.targets();
    List<Scenario> scenarios = new ArrayList<>();
    for (String name : BuiltInScenarios.NAMES) {
      try {
        Scenario next = ScenarioFile.builtIn(name, flags.overrides()).withTargets(targets);
        if (shards != null) {
          next.checkShardable();
        }
        scenarios.add(next);
      } catch (BadInputException unsupported) {
        // The first scenario has no faults, so an error there is the user's, and no reason to skip.
        if (scenarios.isEmpty()) {
          throw unsupported;
        }
        System.err.println(
            "Skipping "
                + (String.valueOf(unsupported.getMessage()).startsWith(name) ? "" : name + ": ")
                + unsupported.getMessage());
      }
    }
    return scenarios;
  }
}
