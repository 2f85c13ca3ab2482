package dev.fanoutbench.cli;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.chaos.target.TargetFileBundle;
import dev.fanoutbench.experiments.kubernetes.PodRun;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that {@code kubernetes} and {@code collect} share, and that must be identical. */
final class PodFlags {
  @Parameters(paramLabel = "SCENARIO", description = "A built-in scenario or a file.")
  private String scenario = "";

  @Option(
      names = "--shards",
      required = true,
      order = 0,
      paramLabel = "N",
      description = "The number of pods, over which the clients and publishers are split.")
  private int shards;

  @Option(
      names = "--name",
      order = 13,
      paramLabel = "NAME",
      description = "The Job's name. Default: fanout-<scenario>.")
  private @Nullable String name;

  @Option(
      names = "--wait",
      order = 14,
      paramLabel = "TIME",
      description = "How long pods and collect wait for each other. Default: 10m.")
  private Duration startTimeout = Duration.ofMinutes(10);

  @Mixin final ScenarioFlags flags = new ScenarioFlags();

  PodRun read() throws IOException {
    if (flags.targetFiles().size() != 1
        || flags.overrides().containsKey(TopLevelSection.STRATEGY)) {
      throw new IllegalArgumentException(
          "pods test one server that is running: give --target FILE, and no --strategy");
    }
    TargetFileBundle target = TargetFileBundle.open(flags.targetFiles().get(0), System.getenv());
    Scenario resolved =
        ScenarioFile.open(scenario, flags.overrides()).withTargets(List.of(target.target()));
    return new PodRun(
        resolved, target, shards, requireNonNullElse(name, PodRun.nameFor(resolved)), startTimeout);
  }
}
