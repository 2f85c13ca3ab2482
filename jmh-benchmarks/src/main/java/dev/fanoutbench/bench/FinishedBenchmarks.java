package dev.fanoutbench.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.format.OutputFormat;

/** Collects each benchmark's result as it finishes. JMH's runner returns none before the last. */
final class FinishedBenchmarks {
  /** Receives all results so far, after each benchmark. */
  interface Listener {
    void finished(List<RunResult> results) throws IOException;
  }

  private FinishedBenchmarks() {}

  /** Returns an output format that delegates to {@code output}, and notifies the listener. */
  static OutputFormat observe(OutputFormat output, Listener listener) {
    List<RunResult> results = new ArrayList<>();
    return (OutputFormat)
        Proxy.newProxyInstance(
            OutputFormat.class.getClassLoader(),
            new Class<?>[] {OutputFormat.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("endBenchmark")
                  && arguments[0] instanceof BenchmarkResult merged) {
                results.add(byFork(merged));
                try {
                  listener.finished(List.copyOf(results));
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              }
              return method.invoke(output, arguments);
            });
  }

  /** Splits a result by fork. JMH merges all forks' iterations, and the gate needs them apart. */
  private static RunResult byFork(BenchmarkResult merged) {
    List<IterationResult> iterations = List.copyOf(merged.getIterationResults());
    int perFork = Math.max(1, merged.getParams().getMeasurement().getCount());
    List<BenchmarkResult> forks = new ArrayList<>();
    for (int from = 0; from < iterations.size(); from += perFork) {
      int to = Math.min(iterations.size(), from + perFork);
      forks.add(new BenchmarkResult(merged.getParams(), iterations.subList(from, to)));
    }
    return new RunResult(merged.getParams(), forks);
  }
}
