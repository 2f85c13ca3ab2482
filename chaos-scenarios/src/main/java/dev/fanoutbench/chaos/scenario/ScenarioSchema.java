package dev.fanoutbench.chaos.scenario;

import com.fasterxml.jackson.databind.SerializationFeature;
import dev.fanoutbench.chaos.config.FormatVersion;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.expect.Metric;
import dev.fanoutbench.chaos.fault.kind.FaultEntry;
import dev.fanoutbench.chaos.fault.kind.FaultKind;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.SettingsSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.support.EnumNames;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The JSON Schema of scenario files, generated from the settings' definitions. */
public final class ScenarioSchema {
  private ScenarioSchema() {}

  public static String text() throws IOException {
    Map<String, Object> top = properties(TopLevelSection.SETTINGS);
    SettingsSection.nested()
        .forEach(
            section -> top.put(section.name(), object(properties(section.settings()), List.of())));
    top.put("$schema", Map.of("type", "string"));
    top.put(FormatVersion.KEY, Map.of("const", FormatVersion.LATEST));
    top.put(
        "faults",
        Map.of(
            "type",
            "array",
            "items",
            Map.of("allOf", List.of(reference("fault"), Map.of("required", List.of("at"))))));
    top.put(
        "expect",
        Map.of(
            "anyOf",
            List.of(
                reference("expectation"),
                Map.of("type", "array", "items", reference("expectation")))));
    Map<String, Object> schema = new HashMap<>(object(top, List.of()));
    schema.put("$schema", "http://json-schema.org/draft-07/schema#");
    schema.put("title", "A fanout-bench scenario");
    Map<String, Object> definitions =
        new HashMap<>(
            Map.of(
                "fault",
                Map.of("oneOf", FaultKind.all().stream().map(ScenarioSchema::fault).toList()),
                "expectation",
                expectation()));
    for (Metric.Unit unit : Metric.Unit.values()) {
      Map<String, Object> value = unit.type().schema();
      definitions.put(
          EnumNames.of(unit),
          Map.of("anyOf", List.of(value, object(Map.of("min", value, "max", value), List.of()))));
    }
    schema.put("$defs", definitions);
    return ResultJson.MAPPER
            .writerWithDefaultPrettyPrinter()
            .with(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .writeValueAsString(schema)
        + "\n";
  }

  private static Map<String, Object> fault(FaultKind kind) {
    Map<String, Object> properties = properties(kind.settings());
    properties.putAll(properties(List.of(FaultEntry.AT)));
    properties.put("fault", Map.of("const", kind.name(), "description", kind.help()));
    return object(
        properties,
        Stream.concat(
                Stream.of("fault"),
                kind.settings().stream().filter(Setting::isRequired).map(Setting::name))
            .toList());
  }

  private static Map<String, Object> expectation() {
    List<String> names =
        Stream.concat(SettingsSection.allSettings().stream(), Stream.of(TopLevelSection.TARGET))
            .map(Setting::name)
            .toList();
    Map<String, Object> when =
        Map.of(
            "type",
            "object",
            "propertyNames",
            Map.of("anyOf", List.of(Map.of("enum", names), Map.of("pattern", "^fault[0-9]+\\."))));
    Map<String, Object> properties =
        new HashMap<>(Map.of("when", when, "topic", LoadSection.TOPIC.schema()));
    Metric.all()
        .forEach(metric -> properties.put(metric.name(), reference(EnumNames.of(metric.unit()))));
    return object(properties, List.of());
  }

  private static Map<String, Object> properties(List<Setting<?>> settings) {
    Map<String, Object> properties = new HashMap<>();
    settings.forEach(
        setting ->
            properties.put(
                setting.name(), setting.schema(!TopLevelSection.SINGLE.contains(setting))));
    return properties;
  }

  private static Map<String, Object> object(Map<String, Object> properties, List<String> required) {
    return Map.of(
        "type",
        "object",
        "properties",
        properties,
        "required",
        required,
        "additionalProperties",
        false);
  }

  private static Map<String, Object> reference(String name) {
    return Map.of("$ref", "#/$defs/" + name);
  }
}
