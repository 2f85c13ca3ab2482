package dev.fanoutbench.cli;

import dev.fanoutbench.bench.JmhRunner;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.support.command.HelpOption;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

/** {@code fanout-bench bench}. */
@Command(
    name = "bench",
    description = "Runs the JMH benchmarks. JMH's own options and patterns pass through.",
    sortOptions = false,
    customSynopsis = "fanout-bench bench [OPTIONS] [JMH OPTIONS] [PATTERN...]",
    footer = {
      "%nExamples:",
      "  fanout-bench bench --quick",
      "  fanout-bench bench -lp",
      "  fanout-bench bench Latency -p clients=1,1000 -p sockets=netty,java-websocket"
    })
final class BenchCommand implements Callable<Integer> {
  @Option(
      names = "--quick",
      order = 0,
      description = "Latency and throughput of pubsub and streams, in about three minutes.")
  private boolean quick;

  @Option(
      names = "--redis",
      order = 1,
      paramLabel = "PROGRAM",
      description = "A Redis server program.")
  private @Nullable String redis;

  @Unmatched private List<String> jmh = new ArrayList<>();

  @Spec
  @SuppressWarnings("NullAway.Init") // picocli fills it in.
  private CommandSpec spec;

  @Mixin final OutputFolderOption out = new OutputFolderOption();
  @Mixin final HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException {
    JmhRunner jmhRunner = new JmhRunner(jmh, quick);
    if (jmhRunner.listIfAsked()) {
      return 0;
    }
    try (ProcessWorkspace workspace = new ProcessWorkspace()) {
      System.out.print(
          jmhRunner.run(
              RedisSource.choose(redis, workspace, System.err::println),
              out.folderFor("bench"),
              CommandLineText.of(spec)));
      return 0;
    } catch (JmhRunner.BenchmarkFailedException e) {
      System.err.println("fanout-bench: " + e.getMessage());
      return ResultStatus.INVALID.exitCode();
    }
  }
}
