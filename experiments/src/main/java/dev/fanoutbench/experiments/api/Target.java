package dev.fanoutbench.experiments.api;

import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.loadgen.target.TargetSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a scenario is played on: a server that a target file describes, or the built-in node. */
public final class Target {
  private final @Nullable TargetSpec server;
  private final @Nullable Strategy strategy;

  private Target(@Nullable TargetSpec server, @Nullable Strategy strategy) {
    this.server = server;
    this.strategy = strategy;
  }

  /** A target file, whose variables come from the environment. Running it runs its commands. */
  public static Target load(Path file) throws IOException {
    return load(file, System.getenv());
  }

  /** A target file, with these values for its variables. */
  public static Target load(Path file, Map<String, String> variables) throws IOException {
    return new Target(TargetFile.open(file, variables), null);
  }

  /** The built-in node. */
  public static Target builtIn(Strategy strategy) {
    return new Target(null, strategy);
  }

  dev.fanoutbench.chaos.scenario.Scenario playing(Scenario scenario) {
    return server == null
        ? scenario.draft().read(Map.of(TopLevelSection.STRATEGY, String.valueOf(strategy)))
        : scenario.draft().read(Map.of()).on(List.of(server));
  }
}
