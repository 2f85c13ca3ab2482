package dev.fanoutbench.chaos.scenario;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.ParameterGrid;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.expect.Expectation;
import dev.fanoutbench.chaos.fault.kind.FaultEntry;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.SettingsSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.chaos.settings.WorkloadKind;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A parsed and validated scenario file, with the flags applied. */
public final class Scenario {
  private final String place;
  private final ParameterGrid grid;
  private final List<FaultEntry> faults;
  private final List<Expectation> expectations;
  private final boolean builtIn;
  private final List<TargetSpec> targets;
  private final List<Variant> variants;

  Scenario(
      String place,
      ParameterGrid grid,
      List<FaultEntry> faults,
      List<Expectation> expectations,
      boolean builtIn,
      List<TargetSpec> targets) {
    this.place = place;
    this.grid = grid;
    this.faults = faults;
    this.expectations = expectations;
    this.builtIn = builtIn;
    this.targets = targets;
    this.variants = new VariantExpander(place, grid, faults, expectations).expand(builtIn, targets);
  }

  /** Returns a copy that runs on these targets, and on the built-in node if --strategy is given. */
  public Scenario withTargets(List<TargetSpec> targets) {
    if (kind() == WorkloadKind.JOBS && !targets.isEmpty()) {
      throw new BadInputException(place, "--target" + kind().unsupportedSuffix());
    }
    boolean builtIn =
        targets.isEmpty() || grid.namesSetByFlags().contains(TopLevelSection.STRATEGY.name());
    return new Scenario(place, grid, faults, expectations, builtIn, targets);
  }

  public Scenario withWarmup(Duration warmup) {
    return new Scenario(
        place,
        grid.overriddenBy(ParameterGrid.of(TopLevelSection.WARMUP, warmup, place)),
        faults,
        expectations,
        builtIn,
        targets);
  }

  /** Returns a copy with another duration, with which the faults' relative times scale. */
  public Scenario withDuration(Duration duration) {
    double factor = (double) duration.toNanos() / (double) get(TopLevelSection.DURATION).toNanos();
    return new Scenario(
        place,
        grid.overriddenBy(ParameterGrid.of(TopLevelSection.DURATION, duration, place)),
        faults.stream().map(fault -> fault.stretched(factor)).toList(),
        expectations,
        builtIn,
        targets);
  }

  /**
   * Whether the harness must not change a setting: a flag or the Java API gave it, the variants
   * differ in it, or an expectation depends on it.
   */
  public boolean pins(Setting<?> setting) {
    return grid.namesSetByFlags().contains(setting.name())
        || grid.given().getOrDefault(setting, List.of()).stream()
            .anyMatch(value -> value.place().startsWith("with(\""))
        || grid.sweeps(setting)
        || expectations.stream().anyMatch(each -> each.dependsOn(setting.name()));
  }

  /** Rejects a scenario of jobs, which cannot be sharded. */
  public void checkShardable() {
    if (kind() == WorkloadKind.JOBS) {
      throw new BadInputException(place, "--shards" + kind().unsupportedSuffix());
    }
  }

  /** Returns the file's path, or the name of the built-in scenario. */
  public String place() {
    return place;
  }

  public WorkloadKind kind() {
    return WorkloadKind.of(grid);
  }

  public String name() {
    return get(TopLevelSection.NAME);
  }

  public String question() {
    return variants.get(0).values().find(TopLevelSection.QUESTION).orElse("");
  }

  public int repeat() {
    return get(TopLevelSection.REPEAT);
  }

  public long seed() {
    return get(TopLevelSection.SEED);
  }

  public List<Variant> variants() {
    return variants;
  }

  /** Returns the effective settings, defaults included, in the form of a scenario file. */
  public Map<String, Object> json() {
    Map<String, Object> json = grid.json(kind().supported(TopLevelSection.SETTINGS));
    for (SettingsSection section : SettingsSection.nested()) {
      Map<String, Object> values = grid.json(kind().supported(section.settings()));
      if (!values.isEmpty()) {
        json.put(section.name(), values);
      }
    }
    json.put("faults", faults.stream().map(FaultEntry::json).toList());
    json.put("expect", expectations.stream().map(Expectation::json).toList());
    return json;
  }

  /** Returns a one-line summary of the set-up's size, rate and duration. */
  public String setup() {
    return "%s, %s %s/s of %s bytes, for %s after %s of warm-up"
        .formatted(
            describeSize(),
            describeValues(LoadSection.RATE, ValueTypes::plain),
            kind() == WorkloadKind.JOBS ? "jobs" : "messages",
            describeValues(LoadSection.PAYLOAD, bytes -> bytes),
            describeValues(TopLevelSection.DURATION, Units::format),
            describeValues(TopLevelSection.WARMUP, Units::format));
  }

  public String setupWithoutRate() {
    return describeSize()
        + ", messages of "
        + describeValues(LoadSection.PAYLOAD, bytes -> bytes)
        + " bytes";
  }

  private String describeSize() {
    if (kind() == WorkloadKind.JOBS) {
      return counted(TopLevelSection.NODES, "worker");
    }
    String roomsEach = describeValues(LoadSection.ROOMS_PER_CLIENT, rooms -> rooms);
    return counted(TopLevelSection.NODES, "node")
        + ", "
        + counted(LoadSection.CLIENTS, "client")
        + " in "
        + counted(LoadSection.ROOMS, "room")
        + (roomsEach.equals("1") ? "" : " (" + roomsEach + " each)");
  }

  private <T> T get(Setting<T> single) {
    return variants.get(0).values().get(single);
  }

  private String counted(Setting<Integer> setting, String noun) {
    String count = describeValues(setting, value -> value);
    return count + " " + noun + (count.equals("1") ? "" : "s");
  }

  private <T> String describeValues(Setting<T> setting, Function<T, Object> show) {
    return variants.stream()
        .map(variant -> show.apply(variant.values().get(setting)).toString())
        .distinct()
        .collect(joining(" or "));
  }
}
