package dev.fanoutbench.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.chaos.scenario.BuiltIns;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.experiments.Comparison;
import dev.fanoutbench.experiments.Survey;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.Report;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.redis.RedisSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fanout-bench run}. */
@Command(
    name = "run",
    description = "Plays a scenario on each of its variants, and compares them.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  fanout-bench run",
      "  fanout-bench run steady --strategy pubsub,streams --clients 1000",
      "  fanout-bench run my.yaml --repeat 5"
    })
final class RunCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "SCENARIO",
      description = "A built-in scenario or a file. Default: " + BuiltIns.DEFAULT + ".")
  private @Nullable String scenario;

  @Option(
      names = "--all",
      order = 0,
      description = "Play every built-in scenario, and print one matrix.")
  private boolean all;

  @Mixin final ScenarioFlags flags = new ScenarioFlags();

  @Option(
      names = "--redis",
      order = 20,
      paramLabel = "R",
      description = "A redis:// or rediss:// URL, a server program, or docker:IMAGE.")
  private @Nullable String redis;

  @Option(
      names = "--out",
      order = 21,
      paramLabel = "DIR",
      description = "Default: results/<time>-<scenario>.")
  private @Nullable Path out;

  @Mixin final Help help = new Help();

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Scenario> scenarios = scenarios();
    Survey outcome;
    try (Workspace workspace = new Workspace();
        TerminalProgress progress = new TerminalProgress()) {
      RedisSource source =
          redis == null
              ? RedisSource.find(workspace, System.err::println)
              : RedisSource.parse(redis);
      outcome = play(new Comparison(workspace, source, progress), scenarios);
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
    System.out.print(outcome.text());
    return outcome.status().exitCode();
  }

  private Survey play(Comparison comparison, List<Scenario> scenarios)
      throws IOException, InterruptedException {
    if (all) {
      return Survey.run(comparison, scenarios, folder("all"));
    }
    Report report = comparison.run(scenarios.get(0), folder(scenarios.get(0).name()));
    return new Survey(report.text(), report.result().status());
  }

  private List<Scenario> scenarios() throws IOException {
    if (!all) {
      return List.of(
          ScenarioFile.open(requireNonNullElse(scenario, BuiltIns.DEFAULT), flags.typed()));
    }
    if (scenario != null) {
      throw new IllegalArgumentException("give a scenario or --all, not both");
    }
    List<Scenario> scenarios = new ArrayList<>();
    for (String name : BuiltIns.NAMES) {
      scenarios.add(ScenarioFile.builtIn(name, flags.typed()));
    }
    return scenarios;
  }

  private Path folder(String name) {
    String time =
        DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss")
            .format(LocalDateTime.now(ZoneId.systemDefault()));
    return out != null ? out : Path.of("results", time + "-" + ResultFolder.slug(name));
  }
}
