package dev.fanoutbench.chaos.scenario;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.expect.Expectation;
import dev.fanoutbench.chaos.fault.FaultEntry;
import dev.fanoutbench.chaos.file.BadInput;
import dev.fanoutbench.chaos.file.Choices;
import dev.fanoutbench.chaos.file.FileFormat;
import dev.fanoutbench.chaos.file.Item;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Spelling;
import dev.fanoutbench.chaos.file.Value;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.file.YamlFile;
import dev.fanoutbench.chaos.settings.JobsSection;
import dev.fanoutbench.chaos.settings.Kind;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.Section;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.reports.files.Json;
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

/** Reads a scenario, built in or from a file, and lays flags over it. */
public final class ScenarioFile {
  private static final int MAX_FAULTS = 200;
  private static final List<String> OTHER_KEYS =
      List.of("faults", "expect", "$schema", FileFormat.KEY);

  private ScenarioFile() {}

  /** {@code flags} holds what was typed for each; several values are separated by commas. */
  public static Scenario open(String nameOrPath, Map<Setting<?>, String> flags) throws IOException {
    Path path = Path.of(nameOrPath);
    boolean isFile = Files.exists(path) && !Files.isDirectory(path);
    boolean isPath = isFile || nameOrPath.contains("/") || nameOrPath.contains(".");
    return isPath && !BuiltIns.NAMES.contains(nameOrPath)
        ? read(nameOrPath, YamlFile.open(path, "scenario"), flags)
        : builtIn(nameOrPath, flags);
  }

  public static Scenario builtIn(String name, Map<Setting<?>, String> flags) throws IOException {
    return Draft.builtIn(name).read(flags);
  }

  public static Scenario read(String fileName, InputStream in, Map<Setting<?>, String> flags)
      throws IOException {
    return read(fileName, YamlFile.read(fileName, in), flags);
  }

  /** The settings of one variant, as a file would give them. */
  public static Map<String, Object> json(Values values) {
    Map<String, Object> json = values.json(TopSection.SETTINGS);
    Section.nested().forEach(section -> json.put(section.name(), values.json(section.settings())));
    return json;
  }

  /** Reads those back. */
  public static Values values(Map<String, Object> json) throws IOException {
    String name = "the settings";
    Item root = YamlFile.read(name, new ByteArrayInputStream(Json.MAPPER.writeValueAsBytes(json)));
    return new Values(settings(root).combinations(name).get(0));
  }

  static Scenario read(String fileName, Item root, Map<Setting<?>, String> flags) {
    FileFormat.check(root);
    Choices choices =
        Choices.of(TopSection.NAME, YamlFile.stem(fileName), fileName)
            .and(settings(root))
            .and(overrides(flags));
    Kind kind = Kind.of(choices);
    for (Setting<?> setting : kind.foreign()) {
      List<Value<?>> given = choices.offered().get(setting);
      if (given != null) {
        throw new BadInput(given.get(0).place(), setting.name() + kind.lacks());
      }
    }
    for (Setting<?> setting : TopSection.SINGLE) {
      if (choices.sweeps(setting)) {
        throw new BadInput(
            requireNonNull(choices.offered().get(setting)).get(0).place(),
            setting.name() + " takes one value, and not a list");
      }
    }
    List<FaultEntry> faults = items(root, "faults").stream().map(FaultEntry::timed).toList();
    if (faults.size() > MAX_FAULTS) {
      throw new BadInput(
          faults.get(MAX_FAULTS).place(), "a scenario holds " + MAX_FAULTS + " faults at most");
    }
    Map<String, Setting<?>> named = namedSettings(faults);
    List<String> topics = new Values(choices.combinations(fileName).get(0)).get(LoadSection.TOPICS);
    return new Scenario(
        fileName,
        choices,
        faults,
        items(root, "expect").stream()
            .map(item -> new Expectation(item, kind, named, topics))
            .toList(),
        true,
        List.of());
  }

  /** The keys at the top of a scenario file. */
  public static List<String> keys() {
    List<String> keys = new ArrayList<>(new Section("", TopSection.SETTINGS).keys());
    Section.nested().forEach(section -> keys.add(section.name()));
    keys.addAll(OTHER_KEYS);
    return keys;
  }

  private static Choices settings(Item root) {
    List<String> keys = keys();
    Choices choices =
        Choices.read(
            root,
            TopSection.SETTINGS,
            other -> {
              if (!keys.contains(other.name())) {
                throw misplaced(other, keys);
              }
            });
    for (Section section : Section.nested()) {
      Optional<Item> given = root.find(section.name());
      if (given.isPresent()) {
        choices =
            choices.and(
                Choices.read(
                    given.get(),
                    section.settings(),
                    other -> {
                      throw misplaced(other, section.keys());
                    }));
      }
    }
    // Even an empty section makes it a scenario of jobs.
    return root.find(JobsSection.SECTION.name()).isEmpty()
        ? choices
        : Choices.of(JobsSection.WORKER, Values.NONE.get(JobsSection.WORKER), root.place())
            .and(choices);
  }

  private static BadInput misplaced(Item.Entry entry, List<String> keys) {
    String home =
        Section.nested().stream()
            .filter(section -> section.keys().contains(entry.name()))
            .map(section -> "under \"" + section.name() + ":\"")
            .findFirst()
            .orElse(
                TopSection.SETTINGS.stream()
                        .anyMatch(setting -> setting.name().equals(entry.name()))
                    ? "at the top of the file, not indented"
                    : "");
    return entry
        .key()
        .error(
            home.isEmpty()
                ? Spelling.unknown("key", entry.key().text(), keys)
                : "\"" + entry.name() + "\" belongs " + home);
  }

  private static Choices overrides(Map<Setting<?>, String> flags) {
    Map<Setting<?>, List<Value<?>>> offered = new LinkedHashMap<>();
    flags.forEach(
        (setting, typed) -> {
          String place = "--" + setting.name();
          // In a number, a comma could as well group digits or stand for the decimal point.
          boolean isList =
              List.of(TopSection.STRATEGY, TopSection.DRIVER, TopSection.SOCKETS).contains(setting);
          Stream<String> texts = isList ? Stream.of(typed.split(",", -1)) : Stream.of(typed);
          offered.put(
              setting,
              setting.read(
                  new Item.Sequence(
                      place,
                      texts.<Item>map(text -> new Item.Text(place, text.strip())).toList())));
        });
    return new Choices(offered);
  }

  private static Map<String, Setting<?>> namedSettings(List<FaultEntry> faults) {
    Map<String, Setting<?>> named = new LinkedHashMap<>();
    Section.allSettings().forEach(setting -> named.put(setting.name(), setting));
    named.put(TopSection.TARGET.name(), TopSection.TARGET);
    for (int i = 0; i < faults.size(); i++) {
      for (Setting<?> setting : faults.get(i).settings()) {
        named.put(Variants.label(i, setting), setting);
      }
    }
    return named;
  }

  private static List<Item> items(Item root, String key) {
    return root.find(key).map(Item::items).orElse(List.of());
  }
}
