package dev.fanoutbench.cli;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.experiments.plan.PlanFile;
import dev.fanoutbench.experiments.plan.Planner;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.support.command.HelpOption;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code fanout-bench plan}. */
@Command(
    name = "plan",
    description = "Picks and sizes a design for your product, in about five minutes.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  fanout-bench plan --example > chat.yaml",
      "  fanout-bench plan chat.yaml",
      "  fanout-bench plan chat.yaml --target my-server.yaml"
    })
final class PlanCommand implements Callable<Integer> {
  @Parameters(arity = "0..1", paramLabel = "FILE", description = "The product's plan file.")
  private @Nullable Path file;

  @Option(names = "--example", order = 0, description = "Print a plan file to edit.")
  private boolean example;

  @Option(
      names = "--target",
      order = 1,
      paramLabel = "FILE,...",
      split = ",",
      hideParamSyntax = true,
      description = "Project the loss of your own server instead.")
  private List<Path> targetFiles = new ArrayList<>();

  @Option(
      names = "--scale",
      order = 2,
      paramLabel = "SHARE",
      description = "The larger size to run, as in 10%%. Default: what two cores can play.")
  private @Nullable String scale;

  @Spec
  @SuppressWarnings("NullAway.Init") // picocli fills it in.
  private CommandSpec spec;

  @Mixin final ExperimentFlags experimentFlags = new ExperimentFlags();
  @Mixin final HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (example == (file != null)) {
      throw new IllegalArgumentException("give either a plan file, or --example to print one");
    }
    if (file == null) {
      spec.commandLine().getOut().append(PlanFile.example()).flush();
      return 0;
    }
    PlanFile product = PlanFile.open(file);
    List<TargetSpec> targets = new ArrayList<>();
    for (Path target : targetFiles) {
      targets.add(TargetFile.open(target, System.getenv()));
    }
    Planner planner = new Planner(product, targets, share());
    return experimentFlags.execute(
        planner.scenarios(),
        context -> planner.run(context, experimentFlags.out.folderFor("plan-" + product.name())));
  }

  private OptionalDouble share() {
    if (scale == null) {
      return OptionalDouble.empty();
    }
    double share = ValueTypes.percent(1).read("scale", new ConfigNode.Text("--scale", scale));
    if (share == 0) {
      throw new IllegalArgumentException("--scale must be more than 0");
    }
    return OptionalDouble.of(share);
  }
}
