package dev.fanoutbench.bench.macro;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.support.EnumNames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** A benchmark of one node process with a small heap, which runs once for each strategy. */
interface NodeBenchmark {
  /** The result for one strategy. */
  record Result(boolean meetsGoal, String figures) {}

  Result measure(ServerProcess node, FanoutPublisher publisher) throws Exception;

  /**
   * Prints a line per strategy, and exits with 1 if any missed the goal. The property {@code
   * strategies} narrows the run, and {@code flags} is passed to the node.
   */
  static void runAndExit(NodeBenchmark benchmark, Strategy... strategies)
      throws InterruptedException {
    runAndExit(benchmark, ServerLauncher.HEAP_MEGABYTES, strategies);
  }

  static void runAndExit(NodeBenchmark benchmark, int heapMegabytes, Strategy... strategies)
      throws InterruptedException {
    List<Strategy> chosen =
        property("strategies", ",").map(name -> EnumNames.parse(Strategy.class, name)).toList();
    boolean allMet = true;
    for (Strategy strategy : chosen.isEmpty() ? List.of(strategies) : chosen) {
      Result result = run(benchmark, heapMegabytes, strategy);
      System.out.printf(
          "%-20s  %-6s  %s%n", strategy, result.meetsGoal ? "met" : "MISSED", result.figures);
      allMet &= result.meetsGoal;
    }
    System.exit(allMet ? 0 : 1);
  }

  private static Result run(NodeBenchmark benchmark, int heapMegabytes, Strategy strategy)
      throws InterruptedException {
    try (ServerLauncher launcher = new ServerLauncher(CpuAffinity.unpinned())) {
      List<String> flags = property("flags", "\\s+").toList();
      ServerProcess node = launcher.start(strategy.toString(), flags, heapMegabytes);
      try (var publisher = FanoutPublisher.connect(Backplane.of(node.redis().url(), strategy))) {
        return benchmark.measure(node, publisher);
      } catch (IOException | UncheckedIOException e) {
        return new Result(false, node.process().unexpectedExit().orElse(e.toString()));
      }
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      return new Result(false, e.toString());
    }
  }

  private static Stream<String> property(String name, String separator) {
    return Stream.of(System.getProperty(name, "").split(separator, -1))
        .filter(word -> !word.isEmpty());
  }
}
