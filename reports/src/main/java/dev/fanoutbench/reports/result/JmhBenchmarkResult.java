package dev.fanoutbench.reports.result;

import static java.util.Comparator.comparingDouble;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.fanoutbench.checker.result.LatencyLog;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** One benchmark with one set of parameters: an element of JMH's own JSON. */
public record JmhBenchmarkResult(
    String benchmark,
    String mode,
    int threads,
    String jmhVersion,
    String vmName,
    String vmVersion,
    Map<String, String> params,
    Metric primaryMetric,
    Map<String, Metric> secondaryMetrics) {

  private static final Map<String, Double> NANOS_PER_UNIT =
      Map.of("ns", 1.0, "us", 1e3, "ms", 1e6, "s", 1e9, "min", 6e10, "hr", 3.6e12, "day", 8.64e13);

  /** One operation's time, and how often it was sampled. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record Samples(double time, long count) {}

  /**
   * One metric of a benchmark. The raw data are indexed by fork, and then by iteration.
   *
   * @param scoreError half the width of the 99.9% interval; NaN with too few iterations
   * @param rawDataHistogram replaces {@code rawData} in JMH's sample mode
   */
  public record Metric(
      double score,
      double scoreError,
      String scoreUnit,
      Map<String, Double> scorePercentiles,
      List<List<Double>> rawData,
      List<List<List<Samples>>> rawDataHistogram) {

    public boolean isSampled() {
      return !rawDataHistogram.isEmpty();
    }

    public int forks() {
      return Math.max(rawData.size(), rawDataHistogram.size());
    }

    public List<Double> forkMeans() {
      return rawData.stream()
          .map(fork -> fork.stream().mapToDouble(score -> score).average().orElse(0))
          .toList();
    }

    public List<Double> forkPercentiles(double percentile) {
      return rawDataHistogram.stream().map(fork -> exactPercentile(percentile, fork)).toList();
    }

    /** Returns the samples of all forks as a histogram in nanoseconds. */
    public Histogram histogramNanos() {
      Histogram nanos = LatencyLog.newHistogram();
      rawDataHistogram.stream()
          .flatMap(List::stream)
          .flatMap(List::stream)
          .forEach(
              each ->
                  nanos.recordValueWithCount(
                      Math.round(each.time * nanosIn(scoreUnit)), each.count));
      return nanos;
    }

    /** Uses the raw samples, since an operation may be shorter than a histogram's resolution. */
    private static double exactPercentile(double percentile, List<List<Samples>> iterations) {
      List<Samples> sorted =
          iterations.stream().flatMap(List::stream).sorted(comparingDouble(Samples::time)).toList();
      double rank = percentile / 100 * (double) sorted.stream().mapToLong(Samples::count).sum();
      for (Samples samples : sorted) {
        rank -= (double) samples.count;
        if (rank <= 0) {
          return samples.time;
        }
      }
      return 0;
    }
  }

  /** Returns the benchmark's name, without the package if the benchmark is a built-in one. */
  public String name() {
    return benchmark.replaceFirst("^dev\\.fanoutbench\\.bench\\.", "");
  }

  /** Whether the score is a throughput, so that higher is better. */
  public boolean isThroughput() {
    return mode.equals("thrpt");
  }

  /** Returns the nanoseconds in the time part of a unit such as {@code us/op} or {@code ops/s}. */
  public static double nanosIn(String unit) {
    Double nanos = NANOS_PER_UNIT.get(unit.replaceAll("^ops/|/op$", ""));
    if (nanos == null) {
      throw new IllegalArgumentException("\"" + unit + "\" is not one of JMH's units");
    }
    return nanos;
  }
}
