package dev.fanoutbench.chaos.expect;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.ExpectationResult;
import dev.fanoutbench.reports.result.RunResult;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The range in which a metric must lie. A missing value fails every bound. */
record MetricBound(Metric metric, Optional<Double> min, Optional<Double> max) {
  private static final List<String> KEYS = List.of("min", "max");

  /** Parses a bound. A single value is a maximum. */
  static MetricBound read(Metric metric, ConfigNode node) {
    Function<ConfigNode, Double> value = each -> metric.unit().type().read(metric.name(), each);
    if (!(node instanceof ConfigNode.Mapping)) {
      return new MetricBound(metric, Optional.empty(), Optional.of(value.apply(node)));
    }
    for (ConfigNode.Entry entry : node.entries()) {
      if (!KEYS.contains(entry.name())) {
        throw entry.key().error(SpellingSuggestions.unknown("key", entry.key().text(), KEYS));
      }
    }
    MetricBound bound =
        new MetricBound(metric, node.find("min").map(value), node.find("max").map(value));
    if (node.entries().isEmpty() || bound.min.orElse(0.0) > bound.max.orElse(Double.MAX_VALUE)) {
      throw node.error(metric.name() + " needs a min, a max, or a min that is not above its max");
    }
    return bound;
  }

  ExpectationResult evaluate(RunResult run, Tally tally, String scope) {
    double measured = metric.measure().applyAsDouble(run, tally);
    boolean held = measured >= min.orElse(0.0) && measured <= max.orElse(Double.POSITIVE_INFINITY);
    String range =
        Stream.concat(
                min.map(value -> "at least " + write(value)).stream(),
                max.map(value -> "at most " + write(value)).stream())
            .collect(joining(" and "));
    return new ExpectationResult(
        metric.name() + scope + " " + range, metric.unit().format(measured), held);
  }

  Map<String, Object> json() {
    Map<String, Object> json = new LinkedHashMap<>();
    min.ifPresent(value -> json.put("min", write(value)));
    max.ifPresent(value -> json.put("max", write(value)));
    return json;
  }

  private Object write(double value) {
    return metric.unit().type().write().apply(value);
  }
}
