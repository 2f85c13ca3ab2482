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

/** The server to test: one that a target file describes, or the built-in node. Immutable. */
public final class Target {
  private final @Nullable TargetSpec server;
  private final @Nullable Strategy strategy;

  private Target(@Nullable TargetSpec server, @Nullable Strategy strategy) {
    this.server = server;
    this.strategy = strategy;
  }

  /**
   * Reads a target file, and takes the values of its variables from the environment. Running a
   * scenario on the target executes the file's commands, so load only files that you trust.
   */
  public static Target load(Path file) throws IOException {
    return load(file, System.getenv());
  }

  /** Like {@link #load(Path)}, but takes the variables' values from {@code variables} alone. */
  public static Target load(Path file, Map<String, String> variables) throws IOException {
    return new Target(TargetFile.open(file, variables), null);
  }

  /** Returns the built-in node with this strategy, which overrides the scenario's own. */
  public static Target builtIn(Strategy strategy) {
    return new Target(null, strategy);
  }

  dev.fanoutbench.chaos.scenario.Scenario resolve(Scenario scenario) {
    return server == null
        ? scenario.draft().read(Map.of(TopLevelSection.STRATEGY, String.valueOf(strategy)))
        : scenario.draft().read(Map.of()).withTargets(List.of(server));
  }
}
