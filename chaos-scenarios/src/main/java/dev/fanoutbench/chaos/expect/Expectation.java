package dev.fanoutbench.chaos.expect;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValue;
import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.WorkloadKind;
import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.ExpectationResult;
import dev.fanoutbench.reports.result.RunResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One entry of {@code expect:}: bounds on metrics, for the variants that match its condition. */
public final class Expectation {
  /** The condition: for each setting's name, the values that match. */
  private final Map<String, List<Object>> when = new LinkedHashMap<>();

  private final List<MetricBound> bounds = new ArrayList<>();
  private final Optional<String> topic;
  private final String place;

  /** Parses an entry, which may name any of {@code settings} and one of {@code topics}. */
  public Expectation(
      ConfigNode node, WorkloadKind kind, Map<String, Setting<?>> settings, List<String> topics) {
    place = node.place();
    topic = node.find("topic").map(given -> readTopic(given, kind, topics));
    for (ConfigNode.Entry entry : node.entries()) {
      if (entry.name().equals("when")) {
        entry.value().entries().forEach(condition -> readCondition(condition, settings));
      } else if (!entry.name().equals("topic")) {
        bounds.add(MetricBound.read(readMetric(entry, kind), entry.value()));
      }
    }
    if (bounds.isEmpty()) {
      throw node.error("this expectation bounds nothing; add a line such as \"lost: 0\"");
    }
  }

  public String place() {
    return place;
  }

  public boolean dependsOn(String setting) {
    return when.containsKey(setting);
  }

  /** Whether a variant matches the condition, given its settings' JSON values by name. */
  public boolean appliesTo(Map<String, Object> variant) {
    return when.entrySet().stream()
        .allMatch(
            each ->
                each.getValue().stream()
                    .anyMatch(value -> value.equals(variant.get(each.getKey()))));
  }

  public List<ExpectationResult> evaluate(RunResult run) {
    Tally tally =
        run.bySubscription().stream()
            .filter(client -> topic.map(LoadSection.topicOf(client.room())::equals).orElse(true))
            .map(ClientTally::tally)
            .reduce(Tally.ZERO, Tally::plus);
    return bounds.stream()
        .map(bound -> bound.evaluate(run, tally, topic.map(name -> " in " + name).orElse("")))
        .toList();
  }

  public Map<String, Object> json() {
    Map<String, Object> json = new LinkedHashMap<>();
    if (!when.isEmpty()) {
      Map<String, Object> conditions = new LinkedHashMap<>();
      when.forEach(
          (name, values) -> conditions.put(name, values.size() == 1 ? values.get(0) : values));
      json.put("when", conditions);
    }
    topic.ifPresent(name -> json.put("topic", name));
    bounds.forEach(bound -> json.put(bound.metric().name(), bound.json()));
    return json;
  }

  private void readCondition(ConfigNode.Entry condition, Map<String, Setting<?>> settings) {
    Setting<?> setting = settings.get(condition.name());
    if (setting == null) {
      throw condition
          .key()
          .error(SpellingSuggestions.unknown("setting", condition.key().text(), settings.keySet()));
    }
    when.put(
        condition.name(),
        setting.read(condition.value()).stream().map(SettingValue::json).toList());
  }

  private Metric readMetric(ConfigNode.Entry entry, WorkloadKind kind) {
    List<String> keys =
        Stream.concat(Stream.of("when", "topic"), Metric.all().stream().map(Metric::name)).toList();
    Metric metric =
        Metric.all().stream()
            .filter(each -> each.name().equals(entry.name()))
            .findFirst()
            .orElseThrow(
                () ->
                    entry
                        .key()
                        .error(
                            SpellingSuggestions.unknown("expectation", entry.key().text(), keys)));
    if (Metric.of(kind).stream().noneMatch(own -> own.name().equals(metric.name()))) {
      throw entry.key().error(metric.name() + kind.unsupportedSuffix());
    }
    if (topic.isPresent() && !metric.perTopic()) {
      throw entry.key().error(metric.name() + " is measured for a whole run, and not per topic");
    }
    return metric;
  }

  private static String readTopic(ConfigNode node, WorkloadKind kind, List<String> topics) {
    if (kind == WorkloadKind.JOBS) {
      throw node.error("topic" + kind.unsupportedSuffix());
    }
    return topics.stream()
        .filter(node.text()::equals)
        .findFirst()
        .or(() -> topics.stream().filter(node.text()::equalsIgnoreCase).findFirst())
        .orElseThrow(() -> node.error(SpellingSuggestions.unknown("topic", node.text(), topics)));
  }
}
