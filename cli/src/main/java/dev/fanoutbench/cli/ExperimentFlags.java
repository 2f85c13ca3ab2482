package dev.fanoutbench.cli;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.run.ShardingMode;
import dev.fanoutbench.experiments.run.ExperimentContext;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisSource;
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

/** Where an experiment runs. */
final class ExperimentFlags {
  private static final int MAX_TRACED = 1000;

  /** Something done in a lab. */
  interface Experiment {
    RenderedReport in(ExperimentContext context) throws IOException, InterruptedException;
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
  private int traced;

  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init") // picocli fills it in.
  private CommandSpec command;

  @Mixin final OutputFolderOption out = new OutputFolderOption();

  /** Prints the report, and returns the exit code. */
  int conduct(Experiment experiment) throws IOException, InterruptedException {
    return conduct(ShardingMode.NONE, experiment);
  }

  int conduct(ShardingMode sharding, Experiment experiment)
      throws IOException, InterruptedException {
    if (traced < 0 || traced > MAX_TRACED) {
      throw new IllegalArgumentException("--trace takes 0 to " + MAX_TRACED + " clients");
    }
    CpuAffinity cores = CpuAffinity.parse(pins);
    cores.pinGenerator();
    return conduct(cores, redis, traced, sharding, CommandLineText.of(command), experiment);
  }

  static int conduct(
      CpuAffinity cores,
      @Nullable String redis,
      int traced,
      ShardingMode sharding,
      String command,
      Experiment experiment)
      throws IOException, InterruptedException {
    RenderedReport report;
    try (ProcessWorkspace workspace = new ProcessWorkspace(cores);
        TerminalProgress progress = new TerminalProgress()) {
      // Netty unpacks its native library for a moment, and a kill just then would leave it behind.
      System.getProperties().putIfAbsent("io.netty.native.workdir", workspace.folder().toString());
      report =
          experiment.in(
              new ExperimentContext(
                  workspace,
                  RedisSource.choose(redis, workspace, System.err::println),
                  traced,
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
