package dev.fanoutbench.chaos.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.chaos.config.YamlFile;
import dev.fanoutbench.chaos.fault.kind.FaultEntry;
import dev.fanoutbench.chaos.settings.SettingsSection;
import dev.fanoutbench.support.EnumNames;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The unvalidated tree of a scenario file, which the Java API edits before it is read. */
public record ScenarioDraft(String name, ConfigNode root) {
  public static ScenarioDraft empty(String name) {
    return new ScenarioDraft(name, new ConfigNode.Mapping(name, List.of()));
  }

  public static ScenarioDraft builtIn(String name) throws IOException {
    String normal = EnumNames.normalize(name);
    return new ScenarioDraft(
        normal,
        YamlFile.read(
            normal, new ByteArrayInputStream(BuiltInScenarios.text(name).getBytes(UTF_8))));
  }

  /** Returns a copy with this setting, placed in the section that it belongs to. */
  public ScenarioDraft with(String key, ConfigNode value) {
    Setting<?> setting =
        SettingsSection.allSettings().stream()
            .filter(each -> each.name().equals(EnumNames.normalize(key)))
            .findFirst()
            .orElseThrow(
                () ->
                    value.error(
                        SpellingSuggestions.unknown(
                            "setting",
                            key,
                            SettingsSection.allSettings().stream().map(Setting::name).toList())));
    var unused = setting.read(value);
    for (SettingsSection section : SettingsSection.nested()) {
      if (section.settings().contains(setting)) {
        ConfigNode old =
            root.find(section.name()).orElse(new ConfigNode.Mapping(value.place(), List.of()));
        return new ScenarioDraft(name, put(root, section.name(), put(old, setting.name(), value)));
      }
    }
    return new ScenarioDraft(name, put(root, setting.name(), value));
  }

  public ScenarioDraft withFault(ConfigNode fault) {
    var unused = FaultEntry.timed(fault);
    List<ConfigNode> faults =
        new ArrayList<>(root.find("faults").map(ConfigNode::nodes).orElse(List.of()));
    faults.add(fault);
    return new ScenarioDraft(
        name, put(root, "faults", new ConfigNode.Sequence(fault.place(), faults)));
  }

  public Scenario read(Map<Setting<?>, String> flags) {
    return ScenarioFile.read(name, root, flags);
  }

  private static ConfigNode put(ConfigNode mapping, String key, ConfigNode value) {
    List<ConfigNode.Entry> entries = new ArrayList<>(mapping.entries());
    entries.removeIf(entry -> entry.name().equals(key));
    entries.add(new ConfigNode.Entry(new ConfigNode.Text(value.place(), key), value));
    return new ConfigNode.Mapping(mapping.place(), entries);
  }
}
