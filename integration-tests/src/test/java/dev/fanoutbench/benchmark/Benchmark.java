package dev.fanoutbench.benchmark;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.contract.NodeProcess;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.support.EnumNames;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One question about a node process in a small heap, asked once for each strategy. */
interface Benchmark {
  int HEAP_MEGABYTES = 256;

  /** What one strategy showed. */
  record Finding(boolean meetsGoal, String figures) {}

  Finding measure(TestRedis redis, NodeProcess node, FanoutPublisher publisher) throws Exception;

  /**
   * Prints a line per strategy, and exits with 1 if any missed the goal. The property {@code
   * strategies} narrows the run, and {@code flags} go to the node.
   */
  static void runAndExit(Benchmark benchmark, Strategy... strategies) throws InterruptedException {
    List<Strategy> chosen =
        property("strategies", ",").map(name -> EnumNames.parse(Strategy.class, name)).toList();
    boolean allMet = true;
    for (Strategy strategy : chosen.isEmpty() ? List.of(strategies) : chosen) {
      Finding finding = run(benchmark, strategy);
      System.out.printf(
          "%-20s  %-6s  %s%n", strategy, finding.meetsGoal ? "met" : "MISSED", finding.figures);
      allMet &= finding.meetsGoal;
    }
    System.exit(allMet ? 0 : 1);
  }

  private static Finding run(Benchmark benchmark, Strategy strategy) throws InterruptedException {
    List<String> flags =
        Stream.concat(Stream.of("--strategy", strategy.toString()), property("flags", "\\s+"))
            .toList();
    try (TestRedis redis = TestRedis.start(Map.of());
        NodeProcess node =
            NodeProcess.start(NodeProcess.program(HEAP_MEGABYTES), redis.url(), flags);
        FanoutPublisher publisher = FanoutPublisher.connect(Backplane.of(redis.url(), strategy))) {
      try {
        return benchmark.measure(redis, node, publisher);
      } catch (IOException e) {
        return new Finding(false, node.child().unaskedEnd().orElse(e.toString()));
      }
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      return new Finding(false, e.toString());
    }
  }

  private static Stream<String> property(String name, String separator) {
    return Stream.of(System.getProperty(name, "").split(separator, -1))
        .filter(word -> !word.isEmpty());
  }
}
