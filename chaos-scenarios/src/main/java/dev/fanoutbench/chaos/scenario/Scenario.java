package dev.fanoutbench.chaos.scenario;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.chaos.expect.Expectation;
import dev.fanoutbench.chaos.fault.Cue;
import dev.fanoutbench.chaos.fault.FaultEntry;
import dev.fanoutbench.chaos.file.Choices;
import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Value;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.Section;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.impl.support.Units;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A scenario file with its flags, read and checked. */
public final class Scenario {
  private final String place;
  private final Choices choices;
  private final List<FaultEntry> faults;
  private final List<Expectation> expectations;
  private final List<Variant> variants;

  Scenario(String place, Choices choices, List<FaultEntry> faults, List<Expectation> expectations) {
    this.place = place;
    this.choices = choices;
    this.faults = faults;
    this.expectations = expectations;
    List<List<List<Value<?>>>> parts = new ArrayList<>(List.of(choices.combinations(place)));
    faults.forEach(fault -> parts.add(fault.choices().combinations(fault.place())));
    List<Variant> all = Choices.product(parts, place).stream().map(this::variant).toList();
    all.forEach(Variant::check);
    this.variants =
        Stream.concat(Stream.of(all.get(0).warning(idleExpectations(all))), all.stream().skip(1))
            .toList();
  }

  /** What conditions and variants' names call a fault's setting, as in {@code fault2.down}. */
  static String label(int faultIndex, Setting<?> setting) {
    return "fault" + (faultIndex + 1) + "." + setting.name();
  }

  /** The file, or the name of the built-in scenario. */
  public String place() {
    return place;
  }

  public String name() {
    return get(TopSection.NAME);
  }

  public String question() {
    return variants.get(0).values().find(TopSection.QUESTION).orElse("");
  }

  public int repeat() {
    return get(TopSection.REPEAT);
  }

  public long seed() {
    return get(TopSection.SEED);
  }

  public List<Variant> variants() {
    return variants;
  }

  /** Everything as it is played, defaults included, in the form of a file. */
  public Map<String, Object> json() {
    Map<String, Object> json = choices.json(TopSection.SETTINGS);
    Section.nested().forEach(section -> json.put(section.name(), choices.json(section.settings())));
    json.put("faults", faults.stream().map(FaultEntry::json).toList());
    json.put("expect", expectations.stream().map(Expectation::json).toList());
    return json;
  }

  /** The size of the set-up, in a few words. */
  public String setup() {
    return "%s, %s messages/s of %s bytes, for %s after %s of warm-up"
        .formatted(
            crowd(),
            shown(LoadSection.RATE, Forms::plain),
            shown(LoadSection.PAYLOAD, bytes -> bytes),
            shown(TopSection.DURATION, Units::format),
            shown(TopSection.WARMUP, Units::format));
  }

  public String setupAtAnyRate() {
    return crowd() + ", messages of " + shown(LoadSection.PAYLOAD, bytes -> bytes) + " bytes";
  }

  private String crowd() {
    return counted(TopSection.NODES, "node")
        + ", "
        + counted(LoadSection.CLIENTS, "client")
        + " in "
        + counted(LoadSection.ROOMS, "room");
  }

  /** {@code picks} holds the scenario's values, and then those of each fault. */
  private Variant variant(List<List<Value<?>>> picks) {
    Values values = new Values(picks.get(0));
    Map<String, Object> all = new LinkedHashMap<>();
    Set<String> swept = new HashSet<>(Set.of(TopSection.STRATEGY.name()));
    for (Setting<?> setting : Section.allSettings()) {
      values.json(setting).ifPresent(json -> all.put(setting.name(), json));
      if (choices.sweeps(setting)) {
        swept.add(setting.name());
      }
    }
    List<Cue> cues = new ArrayList<>();
    for (int i = 0; i < faults.size(); i++) {
      FaultEntry fault = faults.get(i);
      Values own = values.and(picks.get(i + 1));
      cues.add(
          new Cue(
              fault.place(),
              fault.kind().name(),
              own.get(FaultEntry.AT).of(values.get(TopSection.DURATION)),
              fault.create(own)));
      for (Setting<?> setting : fault.settings()) {
        String label = label(i, setting);
        own.json(setting).ifPresent(json -> all.put(label, json));
        if (fault.choices().sweeps(setting)) {
          swept.add(label);
        }
      }
    }
    cues.sort(comparing(Cue::at));
    Map<String, Object> labels = new LinkedHashMap<>(all);
    labels.keySet().retainAll(swept);
    return new Variant(
        nameOf(labels),
        labels,
        values,
        cues,
        expectations.stream().filter(each -> each.appliesTo(all)).toList(),
        LoadSection.warnings(values));
  }

  /** A flag may well rule out the variants that an expectation was written for. */
  private List<String> idleExpectations(List<Variant> all) {
    List<String> flagged =
        choices.offered().values().stream()
            .map(values -> values.get(0))
            .filter(value -> value.place().startsWith("--"))
            .map(value -> value.setting().name())
            .toList();
    return expectations.stream()
        .filter(each -> flagged.stream().noneMatch(each::dependsOn))
        .filter(each -> all.stream().noneMatch(variant -> variant.expectations().contains(each)))
        .map(each -> "the expectation at " + each.place() + " applies to no variant")
        .toList();
  }

  private static String nameOf(Map<String, Object> labels) {
    Set<String> bare =
        Set.of(TopSection.STRATEGY.name(), TopSection.DRIVER.name(), TopSection.SOCKETS.name());
    return labels.entrySet().stream()
        .map(
            label -> (bare.contains(label.getKey()) ? "" : label.getKey() + "=") + label.getValue())
        .collect(joining(" "));
  }

  private <T> T get(Setting<T> single) {
    return variants.get(0).values().get(single);
  }

  private String counted(Setting<Integer> setting, String noun) {
    String count = shown(setting, value -> value);
    return count + " " + noun + (count.equals("1") ? "" : "s");
  }

  private <T> String shown(Setting<T> setting, Function<T, Object> show) {
    return variants.stream()
        .map(variant -> show.apply(variant.values().get(setting)).toString())
        .distinct()
        .collect(joining(" or "));
  }
}
