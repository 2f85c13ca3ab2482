package dev.fanoutbench.experiments.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.FormatVersion;
import dev.fanoutbench.chaos.config.ParameterGrid;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValue;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.chaos.config.ValueType;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.config.YamlFile;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.testbed.payload.Marker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A product in its owner's terms: its population, its traffic, and what disturbs it. */
public final class PlanFile {
  private static final String DROPS = "drops";
  private static final ValueType<Duration> ABSENCE =
      ValueTypes.duration(Duration.ofMillis(10), Duration.ofDays(30));
  private static final ValueType<Duration> SHORT_TIME =
      ValueTypes.duration(Duration.ofMillis(1), Duration.ofMinutes(10));

  private static final Setting<String> NAME = TopLevelSection.NAME;
  private static final Setting<Integer> CLIENTS =
      Setting.of(
          "clients", ValueTypes.count(1, 100_000_000), "1000", "Connected at the same time.");
  private static final Setting<Integer> ROOMS =
      Setting.of("rooms", ValueTypes.count(1, 10_000_000), "100", "Rooms.");
  private static final Setting<Double> RATE =
      Setting.of("rate", ValueTypes.number(0.01, 1e7), "100", "Messages a second, over all rooms.");
  private static final Setting<Long> PAYLOAD =
      Setting.of(
          "payload",
          ValueTypes.size(Marker.MIN_PAYLOAD_BYTES, 1 << 20),
          "500",
          "Bytes in a message.");
  static final Setting<Double> DEPLOYS_PER_DAY =
      Setting.of("deploys-per-day", ValueTypes.countLimit(10_000), "1", "Rolling restarts.");
  static final Setting<Double> FAILOVERS_PER_YEAR =
      Setting.of("failovers-per-year", ValueTypes.countLimit(10_000), "0", "Failovers of Redis.");
  static final Setting<Duration> MAX_P99 =
      Setting.of("max-p99", SHORT_TIME, "250ms", "The latency that nodes must hold.");
  static final Setting<Duration> RECONNECT_DELAY =
      Setting.of("reconnect-delay", SHORT_TIME, "250ms", "A client's wait after its node stops.");
  static final Setting<Duration> REPLICA_LAG =
      Setting.of("replica-lag", SHORT_TIME, "20ms", "How far a replica is behind in a failover.");
  static final Setting<Duration> FAILOVER_TIME =
      Setting.of("failover-time", SHORT_TIME, "10s", "How long Redis takes to fail over.");
  static final Setting<Integer> CLIENTS_PER_NODE =
      Setting.of(
          "clients-per-node", ValueTypes.count(1, 1_000_000), "50000", "The most on one node.");
  static final Setting<Duration> RETENTION =
      Setting.optional(
          "retention",
          ValueTypes.duration(Duration.ofSeconds(2), Duration.ofDays(365)),
          "How long streams keep messages.");

  private static final Setting<Duration> EVERY =
      Setting.of("every", ABSENCE, "10m", "The mean time between a client's drops.");
  private static final Setting<Duration> AWAY =
      Setting.of("away", ABSENCE, "5s", "The median absence.");
  private static final Setting<Duration> AWAY_P99 =
      Setting.optional("away-p99", ABSENCE, "The absence that one in a hundred exceeds.");

  private static final List<Setting<?>> SETTINGS =
      List.of(
          CLIENTS,
          ROOMS,
          LoadSection.ROOMS_PER_CLIENT,
          LoadSection.SIZE_SKEW,
          LoadSection.SKEW,
          RATE,
          PAYLOAD,
          DEPLOYS_PER_DAY,
          FAILOVERS_PER_YEAR,
          MAX_P99,
          RECONNECT_DELAY,
          REPLICA_LAG,
          FAILOVER_TIME,
          CLIENTS_PER_NODE,
          RETENTION,
          NAME);
  private static final List<Setting<?>> OF_DROPS = List.of(EVERY, AWAY, AWAY_P99);

  /** The top-level keys of a plan file. */
  public static final List<String> KEYS =
      Stream.concat(SETTINGS.stream().map(Setting::name), Stream.of(DROPS, FormatVersion.KEY))
          .toList();

  private final String name;
  private final SettingValues values;
  private final Optional<Absences> absences;

  private PlanFile(String fileName, SettingValues values, boolean drops) {
    this.name = values.find(NAME).orElse(YamlFile.stem(fileName));
    this.values = values;
    this.absences = drops ? Optional.of(absencesOf(values)) : Optional.empty();
    if (values.get(LoadSection.ROOMS_PER_CLIENT) > values.get(ROOMS)) {
      throw values.error(
          "rooms-per-client is more than the " + values.get(ROOMS) + " rooms",
          LoadSection.ROOMS_PER_CLIENT);
    }
  }

  public static PlanFile open(Path file) throws IOException {
    return read(file.toString(), YamlFile.open(file, "plan"));
  }

  public static PlanFile read(String fileName, ConfigNode root) {
    FormatVersion.check(root);
    List<SettingValue<?>> given = new ArrayList<>(readSection(root, SETTINGS, KEYS));
    Optional<ConfigNode> drops = root.find(DROPS);
    drops.ifPresent(
        node -> {
          if (node.entries().isEmpty()) {
            throw node.error(
                "drops needs every, away or away-p99 under it; leave it out for no drops");
          }
          given.addAll(readSection(node, OF_DROPS, OF_DROPS.stream().map(Setting::name).toList()));
        });
    return new PlanFile(fileName, new SettingValues(given), drops.isPresent());
  }

  /** Returns the text of a file to edit. */
  public static String example() throws IOException {
    try (InputStream text = requireNonNull(PlanFile.class.getResourceAsStream("example.yaml"))) {
      return new String(text.readAllBytes(), UTF_8);
    }
  }

  public String name() {
    return name;
  }

  /** Returns a line on the product's size. */
  public String summary() {
    return "%d clients in %d rooms, %s messages/s"
        .formatted(values.get(CLIENTS), values.get(ROOMS), ValueTypes.plain(values.get(RATE)));
  }

  <T> T get(Setting<T> setting) {
    return values.get(setting);
  }

  double seconds(Setting<Duration> setting) {
    return seconds(values.get(setting));
  }

  Optional<Double> retentionSeconds() {
    return values.find(RETENTION).map(PlanFile::seconds);
  }

  boolean hasDeploys() {
    return values.get(DEPLOYS_PER_DAY) > 0;
  }

  boolean hasFailovers() {
    return values.get(FAILOVERS_PER_YEAR) > 0;
  }

  /** Returns how clients drop; empty if they never do. */
  Optional<Absences> absences() {
    return absences;
  }

  Load load() {
    return new Load(
        values.get(CLIENTS),
        values.get(ROOMS),
        values.get(LoadSection.ROOMS_PER_CLIENT),
        values.get(LoadSection.SIZE_SKEW),
        values.get(LoadSection.SKEW),
        values.get(RATE),
        values.get(PAYLOAD));
  }

  /** Returns the settings that apply, defaults included. Those of drops have a prefix. */
  Map<String, Object> json() {
    Map<String, Object> json = new LinkedHashMap<>();
    named()
        .forEach((key, setting) -> values.json(setting).ifPresent(value -> json.put(key, value)));
    if (absences.isEmpty()) {
      json.put(DROPS, "none");
    }
    return json;
  }

  /** Returns the keys of {@link #json} that the file has left out. */
  List<String> defaults() {
    Map<String, Setting<?>> named = named();
    return json().keySet().stream()
        .filter(key -> !named.containsKey(key) || !values.has(named.get(key)))
        .toList();
  }

  private Map<String, Setting<?>> named() {
    Map<String, Setting<?>> named = new LinkedHashMap<>();
    SETTINGS.stream()
        .filter(setting -> !setting.equals(NAME))
        .forEach(setting -> named.put(setting.name(), setting));
    absences.ifPresent(
        any -> OF_DROPS.forEach(setting -> named.put(DROPS + "." + setting.name(), setting)));
    return named;
  }

  private static List<SettingValue<?>> readSection(
      ConfigNode mapping, List<Setting<?>> settings, List<String> keys) {
    ParameterGrid grid =
        ParameterGrid.read(
            mapping,
            settings,
            other -> {
              if (!keys.contains(other.name())) {
                throw other.key().error(whyUnknown(other, keys));
              }
            });
    for (List<SettingValue<?>> given : grid.given().values()) {
      if (given.size() > 1) {
        throw new BadInputException(
            given.get(0).place(),
            given.get(0).setting().name() + " takes one value in a plan, and not a list");
      }
    }
    return grid.combinations(mapping.place()).get(0);
  }

  private static String whyUnknown(ConfigNode.Entry entry, List<String> keys) {
    if (OF_DROPS.stream().anyMatch(setting -> setting.name().equals(entry.name()))) {
      return "\"" + entry.name() + "\" belongs under \"drops:\"";
    }
    return KEYS.contains(entry.name())
        ? "\"" + entry.name() + "\" belongs at the top of the file, not indented"
        : SpellingSuggestions.unknown("key", entry.key().text(), keys);
  }

  private static Absences absencesOf(SettingValues values) {
    double median = seconds(values.get(AWAY));
    double p99 = values.find(AWAY_P99).map(PlanFile::seconds).orElse(median);
    if (p99 < median) {
      throw values.error("away-p99 is below away, which is the median", AWAY_P99);
    }
    Absences absences = new Absences(seconds(values.get(EVERY)), median, p99);
    if (absences.share() >= 1) {
      throw values.error(
          "clients are away for %s on average, so every must be longer than that"
              .formatted(Units.format(Duration.ofSeconds(Math.round(Math.ceil(absences.mean()))))),
          EVERY,
          AWAY_P99,
          AWAY);
    }
    return absences;
  }

  static double seconds(Duration time) {
    return (double) time.toMillis() / 1e3;
  }
}
