package dev.fanoutbench.cli;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.YamlFile;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioDraft;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.experiments.plan.PlanFile;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.support.command.CommandLines;
import dev.fanoutbench.support.command.HelpOption;
import dev.fanoutbench.testbed.external.TargetNodes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code fanout-bench validate}. */
@Command(
    name = "validate",
    description = "Checks scenario, target and plan files, and starts nothing.",
    footer = {
      "%nA file's keys tell which kind it is. A target's variables must be set, as for a run.",
      "%nExample:",
      "  fanout-bench validate deploy.yaml my-server.yaml"
    })
@SuppressWarnings("NullAway.Init") // picocli fills in the required parameter.
final class ValidateCommand implements Callable<Integer> {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = "A scenario, target or plan file.")
  private List<Path> files;

  @Spec private CommandSpec spec;
  @Mixin final HelpOption help = new HelpOption();

  @Override
  public Integer call() {
    int exitCode = 0;
    for (Path file : files) {
      try {
        for (String line : check(file)) {
          spec.commandLine().getOut().println(Phrases.printable(file + ": " + line));
        }
      } catch (IOException | IllegalArgumentException e) {
        String cause = String.valueOf(e.getMessage());
        String line =
            e instanceof BadInputException && cause.startsWith(file + ":")
                ? cause
                : file + ": " + cause;
        spec.commandLine()
            .getErr()
            .println("fanout-bench: " + Phrases.printable(CommandLines.withoutSecrets(line)));
        exitCode = CommandLines.BAD_INPUT;
      }
    }
    return exitCode;
  }

  /** Validates a file, and returns a summary line followed by the file's warnings. */
  private static List<String> check(Path file) throws IOException {
    ConfigNode root = YamlFile.open(file, "scenario or target");
    // The majority of keys decides the file's kind, so that one misplaced key is reported as such.
    long asTarget = countKeys(root, TargetFile.KEYS);
    long asScenario = countKeys(root, ScenarioFile.keys());
    if (countKeys(root, PlanFile.KEYS) > Math.max(asTarget, asScenario)) {
      PlanFile plan = PlanFile.read(file.toString(), root);
      return List.of("valid plan \"%s\": %s".formatted(plan.name(), plan.summary()));
    }
    return asTarget > asScenario
        ? describe(TargetFile.read(file, root, System.getenv()))
        : describe(new ScenarioDraft(file.toString(), root).read(Map.of()));
  }

  private static long countKeys(ConfigNode root, List<String> known) {
    return root.entries().stream().map(ConfigNode.Entry::name).filter(known::contains).count();
  }

  private static List<String> describe(TargetSpec target) {
    String summary =
        "valid target \"%s\", %s%s"
            .formatted(
                target.name(),
                target.nodes() instanceof TargetNodes.Started
                    ? "which the harness starts"
                    : "which is running already",
                target.nodes() instanceof TargetNodes.Started && !target.sharesRedis()
                    ? " without Redis"
                    : "");
    return withWarnings(summary, target.warnings().stream());
  }

  private static List<String> describe(Scenario scenario) {
    String summary = "valid scenario \"%s\": %s".formatted(scenario.name(), scenario.setup());
    return withWarnings(
        summary, scenario.variants().stream().flatMap(variant -> variant.warnings().stream()));
  }

  private static List<String> withWarnings(String summary, Stream<String> warnings) {
    return Stream.concat(Stream.of(summary), warnings.distinct().map(each -> "warning: " + each))
        .toList();
  }
}
