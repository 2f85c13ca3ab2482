package dev.fanoutbench.chaos.settings;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.infra.redis.DeploymentSpec;
import dev.fanoutbench.infra.redis.RedisTopology;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The {@code redis:} section: the Redis that a run starts. */
public final class RedisSection {
  /** What Redis keeps over a restart. */
  public enum Persistence {
    NONE,
    /** A snapshot every 2 s. */
    RDB,
    /** An append-only file, synced every second. */
    AOF,
    AOF_ALWAYS
  }

  public static final Setting<RedisTopology> TOPOLOGY =
      Setting.of(
          "topology",
          ValueTypes.choice(RedisTopology.class),
          "standalone",
          "One server, a master and replica under Sentinel, or a Cluster of three masters.");
  private static final Setting<Persistence> PERSISTENCE =
      Setting.withUnsavedDefault(
          "persistence",
          ValueTypes.choice(Persistence.class),
          "none",
          "What Redis keeps over a restart.");
  static final Setting<Long> MAXMEMORY =
      Setting.withUnsavedDefault(
          "maxmemory",
          ValueTypes.size(1L << 20, 1L << 40),
          "512MB",
          "Past this, Redis refuses writes.");
  private static final Setting<Long> PUBSUB_BUFFER =
      Setting.withUnsavedDefault(
          "pubsub-buffer",
          ValueTypes.size(1L << 10, 1L << 40),
          "32MB",
          "The output buffer at which Redis drops a subscriber.");
  public static final Setting<Duration> ROUND_TRIP =
      Setting.of(
          "round-trip",
          ValueTypes.duration(Duration.ZERO, Duration.ofSeconds(1)),
          "0s",
          "Added between Redis and every node and publisher.");

  /** The settings that reconfigure the server, and so cannot apply to a Redis given by URL. */
  public static final List<Setting<?>> SERVER_SETTINGS =
      List.of(PERSISTENCE, MAXMEMORY, PUBSUB_BUFFER);

  public static final SettingsSection SECTION =
      new SettingsSection(
          "redis", List.of(TOPOLOGY, PERSISTENCE, MAXMEMORY, PUBSUB_BUFFER, ROUND_TRIP));

  private RedisSection() {}

  public static DeploymentSpec deploymentSpec(SettingValues values, boolean replicas) {
    Map<String, String> config =
        new TreeMap<>(
            switch (values.get(PERSISTENCE)) {
              case NONE -> Map.of();
              case RDB -> Map.of("save", "2 1");
              case AOF -> Map.of("appendonly", "yes", "appendfsync", "everysec");
              case AOF_ALWAYS -> Map.of("appendonly", "yes", "appendfsync", "always");
            });
    config.put("maxmemory", values.get(MAXMEMORY).toString());
    if (values.has(PUBSUB_BUFFER)) {
      config.put("client-output-buffer-limit", "pubsub " + values.get(PUBSUB_BUFFER) + " 0 0");
    }
    return new DeploymentSpec(values.get(TOPOLOGY), replicas, config);
  }
}
