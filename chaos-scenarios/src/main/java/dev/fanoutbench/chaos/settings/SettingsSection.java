package dev.fanoutbench.chaos.settings;

import dev.fanoutbench.chaos.config.Setting;
import java.util.List;
import java.util.stream.Stream;

/** A group of settings, under its key in the file. */
public record SettingsSection(String name, List<Setting<?>> settings) {
  /** Returns all sections except the top level. */
  public static List<SettingsSection> nested() {
    return List.of(
        JobsSection.SECTION,
        LoadSection.SECTION,
        ReconnectSection.SECTION,
        BalancerSection.SECTION,
        NodeSection.SECTION,
        RedisSection.SECTION);
  }

  /** Returns the settings of all sections. Their names are unique. */
  public static List<Setting<?>> allSettings() {
    return Stream.concat(
            TopLevelSection.SETTINGS.stream(),
            nested().stream().flatMap(section -> section.settings.stream()))
        .toList();
  }

  public List<String> keys() {
    return settings.stream().map(Setting::name).toList();
  }
}
