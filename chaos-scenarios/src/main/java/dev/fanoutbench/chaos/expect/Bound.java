package dev.fanoutbench.chaos.expect;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.chaos.file.Item;
import dev.fanoutbench.chaos.file.Spelling;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Tally;
import dev.fanoutbench.reports.result.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The range in which a figure must lie. A missing figure lies in none. */
record Bound(Metric metric, Optional<Double> min, Optional<Double> max) {
  private static final List<String> KEYS = List.of("min", "max");

  /** A single value means "at most". */
  static Bound read(Metric metric, Item item) {
    Function<Item, Double> value = each -> metric.unit().form().read(metric.name(), each);
    if (!(item instanceof Item.Mapping)) {
      return new Bound(metric, Optional.empty(), Optional.of(value.apply(item)));
    }
    for (Item.Entry entry : item.entries()) {
      if (!KEYS.contains(entry.name())) {
        throw entry.key().error(Spelling.unknown("key", entry.key().text(), KEYS));
      }
    }
    Bound bound = new Bound(metric, item.find("min").map(value), item.find("max").map(value));
    if (item.entries().isEmpty() || bound.min.orElse(0.0) > bound.max.orElse(Double.MAX_VALUE)) {
      throw item.error(metric.name() + " needs a min, a max, or a min that is not above its max");
    }
    return bound;
  }

  Verdict judge(Run run, Tally tally, String scope) {
    double measured = metric.measure().applyAsDouble(run, tally);
    boolean held = measured >= min.orElse(0.0) && measured <= max.orElse(Double.POSITIVE_INFINITY);
    String range =
        Stream.concat(
                min.map(value -> "at least " + write(value)).stream(),
                max.map(value -> "at most " + write(value)).stream())
            .collect(joining(" and "));
    return new Verdict(metric.name() + scope + " " + range, metric.unit().show(measured), held);
  }

  Map<String, Object> json() {
    Map<String, Object> json = new LinkedHashMap<>();
    min.ifPresent(value -> json.put("min", write(value)));
    max.ifPresent(value -> json.put("max", write(value)));
    return json;
  }

  private Object write(double value) {
    return metric.unit().form().write().apply(value);
  }
}
