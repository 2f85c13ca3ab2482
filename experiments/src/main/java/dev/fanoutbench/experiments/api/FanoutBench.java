package dev.fanoutbench.experiments.api;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.run.ShardingMode;
import dev.fanoutbench.experiments.compare.VariantComparison;
import dev.fanoutbench.experiments.run.ExperimentContext;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.reports.files.ResultFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Plays scenarios, each with a fresh Redis and fresh nodes, of which nothing outlives the call.
 * Immutable. {@link FanoutBenchExtension} hands one to a JUnit test.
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

  /** Each result gets a new folder within this one. */
  public static FanoutBench savingTo(Path results) {
    return new FanoutBench(results, null, 0);
  }

  /** As {@code --redis}: a URL, a server program, or {@code docker:IMAGE}. */
  public FanoutBench withRedis(String source) {
    return new FanoutBench(results, source, traced);
  }

  /** As {@code --trace}: the first clients save all that they send and receive. */
  public FanoutBench withTrace(int clients) {
    return new FanoutBench(results, redis, clients);
  }

  /**
   * Plays every variant of a scenario, as often as it asks.
   *
   * @throws IllegalArgumentException if the scenario cannot be played on this target
   * @throws IOException if the set-up fails
   */
  public Measurement run(Scenario scenario, Target target)
      throws IOException, InterruptedException {
    var playable = target.playing(scenario);
    Path out =
        Files.createTempDirectory(
            Files.createDirectories(results), ResultFolder.slug(playable.name()) + "-");
    try (ProcessWorkspace workspace = new ProcessWorkspace()) {
      ExperimentContext context =
          new ExperimentContext(
              workspace,
              RedisSource.choose(redis, workspace, System.err::println),
              traced,
              ShardingMode.NONE,
              (description, done, total) -> {},
              null);
      return new Measurement(
          new ResultFolder(out), new VariantComparison(context).run(playable, out));
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }
}
