package dev.fanoutbench.chaos.settings;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueType;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.impl.api.Retention;
import dev.fanoutbench.impl.api.Route;
import dev.fanoutbench.testbed.fleet.NodeSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The {@code node:} section: how each node is started. */
public final class NodeSection {
  private static final Duration MILLISECOND = Duration.ofMillis(1);
  private static final ValueType<Route> ROUTE =
      ValueType.of(Route::parse, Route::toString, Map.of("type", "string", "pattern", "^.+=.+$"));

  static final Setting<Integer> COUNT =
      Setting.of("count", ValueTypes.count(1, 100_000), "512", "COUNT of a read, at most.");
  static final Setting<Duration> BLOCK =
      Setting.of(
          "block",
          ValueTypes.duration(MILLISECOND, Duration.ofMinutes(1)),
          "1s",
          "BLOCK of a read; over 2s counts as 2s.");
  static final Setting<Duration> CLAIM_IDLE =
      Setting.of(
          "claim-idle",
          ValueTypes.duration(MILLISECOND, Duration.ofMinutes(10)),
          "1s",
          "A group's entries are claimed when pending this long.");
  public static final Setting<Integer> MAXLEN =
      Setting.withUnsavedDefault(
          "maxlen", ValueTypes.count(1, 100_000_000), "10000", "Entries kept per room, roughly.");
  public static final Setting<Duration> MAX_AGE =
      Setting.optional(
          "max-age",
          ValueTypes.duration(MILLISECOND, Duration.ofDays(365)),
          "Keep entries by age instead.");
  static final Setting<List<Route>> ROUTES =
      Setting.of(
          "routes", ROUTE.list(), "", "Other strategies for some rooms, as in typing-*=pubsub.");
  static final Setting<Long> CLIENT_BUFFER =
      Setting.of(
          "client-buffer",
          ValueTypes.size(1 << 10, 1 << 30),
          "4MB",
          "What may wait for a client that does not read.");
  static final Setting<Long> HEAP =
      Setting.of(
          "heap",
          ValueTypes.size(32L << 20, 32L << 30),
          "256MB",
          "The heap, and also the cap on direct memory.");
  public static final Setting<Integer> REPLICAS =
      Setting.withUnsavedDefault(
          "replicas",
          ValueTypes.count(1, 3),
          "1",
          "How many replicas streams-replicated waits for. If given, so does a producer of jobs.");
  public static final Setting<Duration> DRAIN =
      Setting.withUnsavedDefault(
          "drain",
          ValueTypes.duration(Duration.ZERO, Duration.ofMinutes(10)),
          "0s",
          "A node that is stopped spreads the closing of its clients over this time.");

  public static final SettingsSection SECTION =
      new SettingsSection(
          "node",
          List.of(
              COUNT,
              BLOCK,
              CLAIM_IDLE,
              MAXLEN,
              MAX_AGE,
              ROUTES,
              CLIENT_BUFFER,
              HEAP,
              REPLICAS,
              DRAIN));

  private NodeSection() {}

  /** Returns the nodes' settings, with the rooms' {@code suffix} appended to each route. */
  public static NodeSettings nodeSettings(SettingValues values, String suffix) {
    List<Route> routes =
        values.get(ROUTES).stream()
            .map(route -> new Route(route.rooms() + suffix, route.strategy()))
            .toList();
    return new NodeSettings(
        values.get(TopLevelSection.STRATEGY),
        values.get(TopLevelSection.DRIVER),
        values.get(TopLevelSection.SOCKETS),
        routes,
        retention(values),
        values.get(LoadSection.RETRY),
        values.get(COUNT),
        values.get(BLOCK),
        values.get(CLAIM_IDLE),
        values.get(CLIENT_BUFFER),
        (int) (values.get(HEAP) >> 20),
        values.get(REPLICAS),
        values.get(DRAIN));
  }

  /** Whether nodes or a producer of jobs wait for replicas from the start. */
  public static boolean needsReplicas(SettingValues values) {
    return values.has(JobsSection.WORKER)
        ? values.has(REPLICAS)
        : nodeSettings(values, "").needsReplicas();
  }

  public static void check(SettingValues values) {
    if (values.has(MAXLEN) && values.has(MAX_AGE)) {
      throw values.error("give maxlen or max-age, not both", MAX_AGE);
    }
  }

  private static Retention retention(SettingValues values) {
    return values.has(MAX_AGE)
        ? new Retention.ByAge(values.get(MAX_AGE))
        : new Retention.ByLength(values.get(MAXLEN));
  }
}
