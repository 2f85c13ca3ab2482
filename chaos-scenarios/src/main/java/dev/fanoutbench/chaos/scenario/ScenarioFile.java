package dev.fanoutbench.chaos.scenario;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.FormatVersion;
import dev.fanoutbench.chaos.config.ParameterGrid;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValue;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.chaos.config.YamlFile;
import dev.fanoutbench.chaos.expect.Expectation;
import dev.fanoutbench.chaos.fault.kind.FaultEntry;
import dev.fanoutbench.chaos.settings.JobsSection;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.SettingsSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.chaos.settings.WorkloadKind;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a scenario, built in or from a file, and overrides its settings with flags. */
public final class ScenarioFile {
  private static final int MAX_FAULTS = 200;
  private static final List<String> OTHER_KEYS =
      List.of("faults", "expect", "$schema", FormatVersion.KEY);

  private ScenarioFile() {}

  /** Reads a scenario by name or path. {@code flags} holds each flag's text; commas make a list. */
  public static Scenario open(String nameOrPath, Map<Setting<?>, String> flags) throws IOException {
    Path path = Path.of(nameOrPath);
    boolean isFile = Files.exists(path) && !Files.isDirectory(path);
    boolean isPath = isFile || nameOrPath.contains("/") || nameOrPath.contains(".");
    return isPath && !BuiltInScenarios.NAMES.contains(nameOrPath)
        ? read(nameOrPath, YamlFile.open(path, "scenario"), flags)
        : builtIn(nameOrPath, flags);
  }

  public static Scenario builtIn(String name, Map<Setting<?>, String> flags) throws IOException {
    return ScenarioDraft.builtIn(name).read(flags);
  }

  public static Scenario read(String fileName, InputStream in, Map<Setting<?>, String> flags)
      throws IOException {
    return read(fileName, YamlFile.read(fileName, in), flags);
  }

  /** Returns the settings of one variant, in the form of a scenario file. */
  public static Map<String, Object> json(SettingValues values) {
    Map<String, Object> json = values.json(TopLevelSection.SETTINGS);
    SettingsSection.nested()
        .forEach(section -> json.put(section.name(), values.json(section.settings())));
    return json;
  }

  /** Parses settings that {@link #json} has written. */
  public static SettingValues values(Map<String, Object> json) throws IOException {
    String name = "the settings";
    ConfigNode root =
        YamlFile.read(name, new ByteArrayInputStream(ResultJson.MAPPER.writeValueAsBytes(json)));
    return new SettingValues(settings(root).combinations(name).get(0));
  }

  static Scenario read(String fileName, ConfigNode root, Map<Setting<?>, String> flags) {
    FormatVersion.check(root);
    ParameterGrid grid =
        ParameterGrid.of(TopLevelSection.NAME, YamlFile.stem(fileName), fileName)
            .overriddenBy(settings(root))
            .overriddenBy(overrides(flags));
    WorkloadKind kind = WorkloadKind.of(grid);
    for (Setting<?> setting : kind.unsupportedSettings()) {
      List<SettingValue<?>> given = grid.given().get(setting);
      if (given != null) {
        throw new BadInputException(
            given.get(0).place(), setting.name() + kind.unsupportedSuffix());
      }
    }
    for (Setting<?> setting : TopLevelSection.SINGLE) {
      if (grid.sweeps(setting)) {
        throw new BadInputException(
            requireNonNull(grid.given().get(setting)).get(0).place(),
            setting.name() + " takes one value, and not a list");
      }
    }
    List<FaultEntry> faults = nodes(root, "faults").stream().map(FaultEntry::timed).toList();
    if (faults.size() > MAX_FAULTS) {
      throw new BadInputException(
          faults.get(MAX_FAULTS).place(), "a scenario holds " + MAX_FAULTS + " faults at most");
    }
    Map<String, Setting<?>> named = namedSettings(faults);
    List<String> topics =
        new SettingValues(grid.combinations(fileName).get(0)).get(LoadSection.TOPICS);
    return new Scenario(
        fileName,
        grid,
        faults,
        nodes(root, "expect").stream()
            .map(node -> new Expectation(node, kind, named, topics))
            .toList(),
        true,
        List.of());
  }

  /** Returns the top-level keys of a scenario file. */
  public static List<String> keys() {
    List<String> keys = new ArrayList<>(new SettingsSection("", TopLevelSection.SETTINGS).keys());
    SettingsSection.nested().forEach(section -> keys.add(section.name()));
    keys.addAll(OTHER_KEYS);
    return keys;
  }

  private static ParameterGrid settings(ConfigNode root) {
    List<String> keys = keys();
    ParameterGrid grid =
        ParameterGrid.read(
            root,
            TopLevelSection.SETTINGS,
            other -> {
              if (!keys.contains(other.name())) {
                throw misplaced(other, keys);
              }
            });
    for (SettingsSection section : SettingsSection.nested()) {
      Optional<ConfigNode> given = root.find(section.name());
      if (given.isPresent()) {
        grid =
            grid.overriddenBy(
                ParameterGrid.read(
                    given.get(),
                    section.settings(),
                    other -> {
                      throw misplaced(other, section.keys());
                    }));
      }
    }
    // Even an empty jobs section makes this a scenario of jobs.
    return root.find(JobsSection.SECTION.name()).isEmpty()
        ? grid
        : ParameterGrid.of(
                JobsSection.WORKER, SettingValues.NONE.get(JobsSection.WORKER), root.place())
            .overriddenBy(grid);
  }

  private static BadInputException misplaced(ConfigNode.Entry entry, List<String> keys) {
    String rightPlace =
        SettingsSection.nested().stream()
            .filter(section -> section.keys().contains(entry.name()))
            .map(section -> "under \"" + section.name() + ":\"")
            .findFirst()
            .orElse(
                TopLevelSection.SETTINGS.stream()
                        .anyMatch(setting -> setting.name().equals(entry.name()))
                    ? "at the top of the file, not indented"
                    : "");
    return entry
        .key()
        .error(
            rightPlace.isEmpty()
                ? SpellingSuggestions.unknown("key", entry.key().text(), keys)
                : "\"" + entry.name() + "\" belongs " + rightPlace);
  }

  private static ParameterGrid overrides(Map<Setting<?>, String> flags) {
    Map<Setting<?>, List<SettingValue<?>>> values = new LinkedHashMap<>();
    flags.forEach(
        (setting, typed) -> {
          String place = "--" + setting.name();
          // Numeric flags take no lists, as a comma could group digits or be a decimal point.
          boolean isList =
              List.of(TopLevelSection.STRATEGY, TopLevelSection.DRIVER, TopLevelSection.SOCKETS)
                  .contains(setting);
          Stream<String> texts = isList ? Stream.of(typed.split(",", -1)) : Stream.of(typed);
          values.put(
              setting,
              setting.read(
                  new ConfigNode.Sequence(
                      place,
                      texts
                          .<ConfigNode>map(text -> new ConfigNode.Text(place, text.strip()))
                          .toList())));
        });
    return new ParameterGrid(values);
  }

  private static Map<String, Setting<?>> namedSettings(List<FaultEntry> faults) {
    Map<String, Setting<?>> named = new LinkedHashMap<>();
    SettingsSection.allSettings().forEach(setting -> named.put(setting.name(), setting));
    named.put(TopLevelSection.TARGET.name(), TopLevelSection.TARGET);
    for (int i = 0; i < faults.size(); i++) {
      for (Setting<?> setting : faults.get(i).settings()) {
        named.put(VariantExpander.label(i, setting), setting);
      }
    }
    return named;
  }

  private static List<ConfigNode> nodes(ConfigNode root, String key) {
    return root.find(key).map(ConfigNode::nodes).orElse(List.of());
  }
}
