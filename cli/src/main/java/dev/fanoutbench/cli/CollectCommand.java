package dev.fanoutbench.cli;

import dev.fanoutbench.experiments.compare.VariantComparison;
import dev.fanoutbench.experiments.kubernetes.PodRun;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.support.command.HelpOption;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code fanout-bench collect}. */
@Command(
    name = "collect",
    description =
        "Waits for the pods of a Job, injects the faults, merges the results and reports.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nIt takes the arguments that kubernetes was given. Example:",
      "  fanout-bench collect steady --target chat.yaml --clients 100000 \\",
      "    --shards 10 --shard-redis redis://127.0.0.1:6379"
    })
final class CollectCommand implements Callable<Integer> {
  @Mixin final PodFlags pods = new PodFlags();
  @Mixin final ControlChannelFlags redis = new ControlChannelFlags();
  @Mixin final OutputFolderOption out = new OutputFolderOption();
  @Mixin final HelpOption help = new HelpOption();

  @Spec
  @SuppressWarnings("NullAway.Init") // picocli fills it in.
  private CommandSpec command;

  @Override
  public Integer call() throws IOException, InterruptedException {
    PodRun run = pods.read();
    run.target().requireCoordinatorVariables(System.getenv().keySet());
    Path folder = out.folderFor(run.scenario().name());
    return ExperimentFlags.execute(
        List.of(run.scenario()),
        CpuAffinity.unpinned(),
        redis.redisUrl(run.target().target()),
        0,
        run.sharding(redis.controlUrl()),
        CommandLineText.of(command),
        context -> new VariantComparison(context).run(run.scenario(), folder));
  }
}
