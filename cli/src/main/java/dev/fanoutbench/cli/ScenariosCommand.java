package dev.fanoutbench.cli;

import dev.fanoutbench.chaos.scenario.BuiltInScenarios;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.scenario.ScenarioSchema;
import dev.fanoutbench.support.command.HelpOption;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fanout-bench scenarios}. */
@Command(
    name = "scenarios",
    description = "Lists the built-in scenarios, or prints one as a file to edit.",
    footer = {"%nExample:", "  fanout-bench scenarios rolling-deploy > my.yaml"})
final class ScenariosCommand implements Callable<Integer> {
  @Parameters(arity = "0..1", paramLabel = "NAME", description = "The scenario to print.")
  private @Nullable String name;

  @Option(names = "--schema", description = "Print the JSON Schema of scenario files, for editors.")
  private boolean schema;

  @Mixin final HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException {
    if (schema) {
      System.out.print(ScenarioSchema.text());
    } else if (name != null) {
      System.out.print(BuiltInScenarios.text(name));
    } else {
      for (String each : BuiltInScenarios.NAMES) {
        System.out.printf("%-16s %s%n", each, ScenarioFile.builtIn(each, Map.of()).question());
      }
    }
    return 0;
  }
}
