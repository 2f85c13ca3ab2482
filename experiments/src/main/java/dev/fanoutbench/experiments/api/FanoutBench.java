package dev.fanoutbench.experiments.api;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.run.RedisChoice;
import dev.fanoutbench.chaos.run.ShardingMode;
import dev.fanoutbench.experiments.compare.VariantComparison;
import dev.fanoutbench.experiments.run.ExperimentContext;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.reports.files.ResultFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs scenarios from Java. Each run starts its own Redis and nodes, unless it is given running
 * ones, and stops what it started before the call returns.
 *
 * <p>Immutable. {@link FanoutBenchExtension} injects an instance into a JUnit test.
 */
public final class FanoutBench {
  private final Path results;
  private final @Nullable String redis;
  private final int traced;

  private FanoutBench(Path results, @Nullable String redis, int traced) {
    this.results = results;
    this.redis = redis;
    this.traced = traced;
  }

  /** Returns an instance that saves each result in a new folder inside {@code results}. */
  public static FanoutBench savingTo(Path results) {
    return new FanoutBench(results, null, 0);
  }

  /**
   * Returns a copy that uses the given Redis, like {@code --redis}.
   *
   * @param source a URL, the path of a server program, or {@code docker:IMAGE}
   */
  public FanoutBench withRedis(String source) {
    return new FanoutBench(results, source, traced);
  }

  /**
   * Returns a copy in which the first {@code clients} clients of each run save all that they send
   * and receive, like {@code --trace}.
   */
  public FanoutBench withTrace(int clients) {
    return new FanoutBench(results, redis, clients);
  }

  /**
   * Runs every variant of a scenario, as many times as its {@code repeat} says, and blocks until
   * the result is saved. Lost messages and unmet expectations do not throw: assert on the {@link
   * Measurement}.
   *
   * @throws IllegalArgumentException if the scenario is invalid, or cannot run on this target
   * @throws IOException if set-up fails, or the result cannot be saved
   */
  public Measurement run(Scenario scenario, Target target)
      throws IOException, InterruptedException {
    var resolved = target.resolve(scenario);
    Path out =
        Files.createTempDirectory(
            Files.createDirectories(results), ResultFolder.slug(resolved.name()) + "-");
    try (ProcessWorkspace workspace = new ProcessWorkspace()) {
      ExperimentContext context =
          new ExperimentContext(
              workspace,
              RedisChoice.choose(
                  redis, List.of(resolved), ShardingMode.NONE, workspace, System.err::println),
              traced,
              ShardingMode.NONE,
              (description, done, total) -> {},
              null);
      return new Measurement(
          new ResultFolder(out), new VariantComparison(context).run(resolved, out));
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }
}
