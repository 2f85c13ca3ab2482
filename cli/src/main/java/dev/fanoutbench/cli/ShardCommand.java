package dev.fanoutbench.cli;

import dev.fanoutbench.chaos.run.ShardProgram;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.loadgen.shard.ShardGroup;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.support.command.HelpOption;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fanout-bench shard}. */
@Command(
    name = "shard",
    description = "Runs one shard, as each pod of a Job does.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nTake its arguments from the manifest that kubernetes prints. Example:",
      "  fanout-bench shard --name=fanout-steady --count=10 --plan=PLAN \\",
      "    --target=chat.yaml --index=0 --shard-redis=redis://127.0.0.1:6379"
    })
final class ShardCommand implements Callable<Integer> {
  @Option(names = "--name", required = true, paramLabel = "NAME", description = "The run's name.")
  private String name = "";

  @Option(
      names = "--count",
      required = true,
      paramLabel = "N",
      description = "The total number of shards.")
  private int count;

  @Option(
      names = "--index",
      required = true,
      defaultValue = "${env:JOB_COMPLETION_INDEX}",
      paramLabel = "I",
      description = "From 0. Default: the variable JOB_COMPLETION_INDEX.")
  private int index;

  @Option(
      names = "--plan",
      required = true,
      paramLabel = "PLAN",
      description = "A fingerprint of the scenario, flags and target file.")
  private String plan = "";

  @Option(names = "--target", required = true, paramLabel = "FILE", description = "The server.")
  private Path file = Path.of("");

  @Option(
      names = "--wait",
      paramLabel = "TIME",
      description = "How long to wait for collect. Default: 10m.")
  private Duration startTimeout = Duration.ofMinutes(10);

  /** Lets tests skew a shard's clock. */
  @Option(names = "--clock-offset-ms", hidden = true)
  private long clockOffsetMs;

  @Mixin final ControlChannelFlags redis = new ControlChannelFlags();
  @Mixin final HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException {
    TargetSpec target = TargetFile.open(file, System.getenv());
    return new ShardProgram(
            new ShardGroup(redis.controlUrl(), name, count, plan, startTimeout),
            index,
            Optional.of(target),
            redis.redisUrl(target),
            Path.of(""),
            Duration.ofMillis(clockOffsetMs))
        .run();
  }
}
