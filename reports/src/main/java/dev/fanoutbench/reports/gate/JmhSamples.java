package dev.fanoutbench.reports.gate;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.reports.result.GateResult.Figure;
import dev.fanoutbench.reports.result.GateResult.Kind;
import dev.fanoutbench.reports.result.JmhBenchmarkResult;
import dev.fanoutbench.reports.result.JmhResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Builds a gate's input from two JMH results. Each fork is one sample. */
public final class JmhSamples {
  private JmhSamples() {}

  public static GateSamples of(
      String baseline, JmhResult before, String candidate, JmhResult after) {
    List<Figure> figures = new ArrayList<>();
    List<String> blockers = new ArrayList<>();
    List<String> warnings =
        new ArrayList<>(
            GateSamples.differences(
                "environments", before.environmentDetails(), after.environmentDetails()));
    new VariantMatching<>("benchmark", byName(before), byName(after))
        .forEach(
            (name, old, current) -> figures.addAll(figures(name, old, current)),
            warnings,
            blockers);
    return new GateSamples(baseline, candidate, false, figures, warnings, blockers);
  }

  private static List<Figure> figures(
      String name, JmhBenchmarkResult old, JmhBenchmarkResult current) {
    String unit = old.primaryMetric().scoreUnit();
    double scale = unitFactor(current.primaryMetric().scoreUnit()) / unitFactor(unit);
    List<Figure> figures = new ArrayList<>();
    if (old.primaryMetric().isSampled() && current.primaryMetric().isSampled()) {
      for (int percentile : List.of(50, 99)) {
        figures.add(
            new Figure(
                name,
                "p" + percentile,
                unit,
                percentile == 50 ? Kind.TIME : Kind.TAIL,
                scaled(name, old.primaryMetric().forkPercentiles(percentile), 1),
                scaled(name, current.primaryMetric().forkPercentiles(percentile), scale)));
      }
    } else {
      boolean isThroughput = old.isThroughput();
      figures.add(
          new Figure(
              name,
              isThroughput ? "throughput" : "time",
              unit,
              isThroughput ? Kind.THROUGHPUT : Kind.TIME,
              scaled(name, old.primaryMetric().forkMeans(), 1),
              scaled(name, current.primaryMetric().forkMeans(), scale)));
    }
    return figures;
  }

  private static List<Double> scaled(String name, List<Double> forks, double scale) {
    if (!forks.stream().allMatch(score -> score > 0 && Double.isFinite(score))) {
      throw new IllegalArgumentException("a fork of " + name + " has no score above zero");
    }
    return forks.stream().map(score -> score * scale).toList();
  }

  /** Returns the factor that converts a unit such as {@code us/op} to one based on nanoseconds. */
  private static double unitFactor(String unit) {
    return unit.startsWith("ops/")
        ? 1 / JmhBenchmarkResult.nanosIn(unit)
        : JmhBenchmarkResult.nanosIn(unit);
  }

  private static Map<String, JmhBenchmarkResult> byName(JmhResult scores) {
    Map<String, JmhBenchmarkResult> byName = new LinkedHashMap<>();
    for (JmhBenchmarkResult score : scores.all()) {
      String name = score.name();
      String params =
          new TreeMap<>(score.params())
              .entrySet().stream().map(param -> " " + param).collect(joining());
      if (byName.put(name + " " + score.mode() + params, score) != null) {
        throw new IllegalArgumentException(name + params + " appears twice in one file");
      }
    }
    return byName;
  }
}
