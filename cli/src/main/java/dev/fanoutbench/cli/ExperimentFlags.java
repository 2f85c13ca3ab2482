package dev.fanoutbench.cli;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.run.RedisChoice;
import dev.fanoutbench.chaos.run.ShardingMode;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.experiments.run.ExperimentContext;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.reports.render.RenderedReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that all experiments share: the Redis server, CPU pinning, tracing and output. */
final class ExperimentFlags {
  private static final int MAX_TRACED_CLIENTS = 1000;

  /** An experiment that runs in a prepared context and returns its report. */
  interface Experiment {
    RenderedReport run(ExperimentContext context) throws IOException, InterruptedException;
  }

  @Option(
      names = "--redis",
      order = 20,
      paramLabel = "R",
      description = "A redis:// or rediss:// URL, a server program, or docker:IMAGE.")
  private @Nullable String redis;

  @Option(
      names = "--pin",
      order = 21,
      paramLabel = "WHO=CORES",
      description = "On Linux, as in node=0, redis=1 or generator=2-3. Repeatable.")
  private List<String> pins = new ArrayList<>();

  @Option(
      names = "--trace",
      order = 21,
      paramLabel = "N",
      description = "Save what the first N clients send and receive.")
  private int tracedClients;

  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init") // picocli fills it in.
  private CommandSpec command;

  @Mixin final OutputFolderOption out = new OutputFolderOption();

  /** Runs the experiment, prints the report, and returns the exit code. */
  int execute(List<Scenario> scenarios, Experiment experiment)
      throws IOException, InterruptedException {
    return execute(scenarios, ShardingMode.NONE, experiment);
  }

  int execute(List<Scenario> scenarios, ShardingMode sharding, Experiment experiment)
      throws IOException, InterruptedException {
    if (tracedClients < 0 || tracedClients > MAX_TRACED_CLIENTS) {
      throw new IllegalArgumentException("--trace takes 0 to " + MAX_TRACED_CLIENTS + " clients");
    }
    CpuAffinity cores = CpuAffinity.parse(pins);
    cores.pinGenerator();
    return execute(
        scenarios, cores, redis, tracedClients, sharding, CommandLineText.of(command), experiment);
  }

  static int execute(
      List<Scenario> scenarios,
      CpuAffinity cores,
      @Nullable String redis,
      int tracedClients,
      ShardingMode sharding,
      String command,
      Experiment experiment)
      throws IOException, InterruptedException {
    RenderedReport report;
    try (ProcessWorkspace workspace = new ProcessWorkspace(cores);
        TerminalProgress progress = new TerminalProgress()) {
      // Netty unpacks its native library to a temporary file, which a kill could leave behind.
      System.getProperties().putIfAbsent("io.netty.native.workdir", workspace.folder().toString());
      report =
          experiment.run(
              new ExperimentContext(
                  workspace,
                  RedisChoice.choose(redis, scenarios, sharding, workspace, System.err::println),
                  tracedClients,
                  sharding,
                  progress,
                  command));
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
    System.out.print(report.text());
    return report.status().exitCode();
  }
}
