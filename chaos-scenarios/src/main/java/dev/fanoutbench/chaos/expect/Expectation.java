package dev.fanoutbench.chaos.expect;

import dev.fanoutbench.chaos.file.Item;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Spelling;
import dev.fanoutbench.chaos.file.Value;
import dev.fanoutbench.chaos.settings.Kind;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.reports.result.ClientTally;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Tally;
import dev.fanoutbench.reports.result.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One entry of {@code expect:}: bounds, for the variants that meet its condition. */
public final class Expectation {
  /** For each name, the values of which a variant must have one. */
  private final Map<String, List<Object>> when = new LinkedHashMap<>();

  private final List<Bound> bounds = new ArrayList<>();
  private final Optional<String> topic;
  private final String place;

  /** {@code settings} are what a condition may name, and {@code topics} are those of the rooms. */
  public Expectation(Item item, Kind kind, Map<String, Setting<?>> settings, List<String> topics) {
    place = item.place();
    topic = item.find("topic").map(given -> readTopic(given, kind, topics));
    for (Item.Entry entry : item.entries()) {
      if (entry.name().equals("when")) {
        entry.value().entries().forEach(condition -> readCondition(condition, settings));
      } else if (!entry.name().equals("topic")) {
        bounds.add(Bound.read(readMetric(entry, kind), entry.value()));
      }
    }
    if (bounds.isEmpty()) {
      throw item.error("this expectation bounds nothing; add a line such as \"lost: 0\"");
    }
  }

  public String place() {
    return place;
  }

  public boolean dependsOn(String setting) {
    return when.containsKey(setting);
  }

  /** {@code variant} holds its settings' values as JSON, by name. */
  public boolean appliesTo(Map<String, Object> variant) {
    return when.entrySet().stream()
        .allMatch(
            each ->
                each.getValue().stream()
                    .anyMatch(value -> value.equals(variant.get(each.getKey()))));
  }

  public List<Verdict> judge(Run run) {
    Tally tally =
        run.clients().stream()
            .filter(client -> topic.map(LoadSection.topicOf(client.room())::equals).orElse(true))
            .map(ClientTally::tally)
            .reduce(Tally.ZERO, Tally::plus);
    return bounds.stream()
        .map(bound -> bound.judge(run, tally, topic.map(name -> " in " + name).orElse("")))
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

  private void readCondition(Item.Entry condition, Map<String, Setting<?>> settings) {
    Setting<?> setting = settings.get(condition.name());
    if (setting == null) {
      throw condition
          .key()
          .error(Spelling.unknown("setting", condition.key().text(), settings.keySet()));
    }
    when.put(condition.name(), setting.read(condition.value()).stream().map(Value::json).toList());
  }

  private Metric readMetric(Item.Entry entry, Kind kind) {
    List<String> keys =
        Stream.concat(Stream.of("when", "topic"), Metric.all().stream().map(Metric::name)).toList();
    Metric metric =
        Metric.all().stream()
            .filter(each -> each.name().equals(entry.name()))
            .findFirst()
            .orElseThrow(
                () -> entry.key().error(Spelling.unknown("expectation", entry.key().text(), keys)));
    if (Metric.of(kind).stream().noneMatch(own -> own.name().equals(metric.name()))) {
      throw entry.key().error(metric.name() + kind.lacks());
    }
    if (topic.isPresent() && !metric.perTopic()) {
      throw entry.key().error(metric.name() + " is measured for a whole run, and not per topic");
    }
    return metric;
  }

  private static String readTopic(Item item, Kind kind, List<String> topics) {
    if (kind == Kind.JOBS) {
      throw item.error("topic" + kind.lacks());
    }
    return topics.stream()
        .filter(item.text()::equals)
        .findFirst()
        .or(() -> topics.stream().filter(item.text()::equalsIgnoreCase).findFirst())
        .orElseThrow(() -> item.error(Spelling.unknown("topic", item.text(), topics)));
  }
}
