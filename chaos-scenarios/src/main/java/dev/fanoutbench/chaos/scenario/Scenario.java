package dev.fanoutbench.chaos.scenario;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.chaos.expect.Expectation;
import dev.fanoutbench.chaos.fault.FaultEntry;
import dev.fanoutbench.chaos.file.BadInput;
import dev.fanoutbench.chaos.file.Choices;
import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.settings.Kind;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.Section;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.impl.support.Units;
import dev.fanoutbench.testbed.targets.Target;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A scenario file with its flags, read and checked. */
public final class Scenario {
  private final String place;
  private final Choices choices;
  private final List<FaultEntry> faults;
  private final List<Expectation> expectations;
  private final List<Variant> variants;

  Scenario(
      String place,
      Choices choices,
      List<FaultEntry> faults,
      List<Expectation> expectations,
      boolean builtIn,
      List<Target> targets) {
    this.place = place;
    this.choices = choices;
    this.faults = faults;
    this.expectations = expectations;
    this.variants = new Variants(place, choices, faults, expectations).on(builtIn, targets);
  }

  /** Played on other servers, and beside them on the built-in node if a flag names a strategy. */
  public Scenario on(List<Target> targets) {
    if (kind() == Kind.JOBS && !targets.isEmpty()) {
      throw new BadInput(place, "--target" + kind().lacks());
    }
    boolean builtIn = targets.isEmpty() || choices.flagged().contains(TopSection.STRATEGY.name());
    return new Scenario(place, choices, faults, expectations, builtIn, targets);
  }

  /** Refuses one of jobs. */
  public void checkShardable() {
    if (kind() == Kind.JOBS) {
      throw new BadInput(place, "--shards" + kind().lacks());
    }
  }

  /** The file, or the name of the built-in scenario. */
  public String place() {
    return place;
  }

  public Kind kind() {
    return Kind.of(choices);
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
    Map<String, Object> json = choices.json(kind().own(TopSection.SETTINGS));
    for (Section section : Section.nested()) {
      List<Setting<?>> settings = kind().own(section.settings());
      if (!settings.isEmpty()) {
        json.put(section.name(), choices.json(settings));
      }
    }
    json.put("faults", faults.stream().map(FaultEntry::json).toList());
    json.put("expect", expectations.stream().map(Expectation::json).toList());
    return json;
  }

  /** The size of the set-up, in a few words. */
  public String setup() {
    return "%s, %s %s/s of %s bytes, for %s after %s of warm-up"
        .formatted(
            crowd(),
            shown(LoadSection.RATE, Forms::plain),
            kind() == Kind.JOBS ? "jobs" : "messages",
            shown(LoadSection.PAYLOAD, bytes -> bytes),
            shown(TopSection.DURATION, Units::format),
            shown(TopSection.WARMUP, Units::format));
  }

  public String setupAtAnyRate() {
    return crowd() + ", messages of " + shown(LoadSection.PAYLOAD, bytes -> bytes) + " bytes";
  }

  private String crowd() {
    if (kind() == Kind.JOBS) {
      return counted(TopSection.NODES, "worker");
    }
    return counted(TopSection.NODES, "node")
        + ", "
        + counted(LoadSection.CLIENTS, "client")
        + " in "
        + counted(LoadSection.ROOMS, "room");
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
