package dev.fanoutbench.chaos.settings;

import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.testbed.redis.RedisPlan;
import dev.fanoutbench.testbed.redis.Topology;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** {@code redis:} the Redis that a run starts. */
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

  public static final Setting<Topology> TOPOLOGY =
      Setting.of(
          "topology",
          Forms.choice(Topology.class),
          "standalone",
          "One server, a master and replica under Sentinel, or a Cluster of three masters.");
  private static final Setting<Persistence> PERSISTENCE =
      Setting.optional(
          "persistence",
          Forms.choice(Persistence.class),
          "What Redis keeps over a restart. Default: none.");
  private static final Setting<Long> MAXMEMORY =
      Setting.optional(
          "maxmemory",
          Forms.size(1L << 20, 1L << 40),
          "Past this, Redis refuses writes. Default: 512MB.");
  private static final Setting<Long> PUBSUB_BUFFER =
      Setting.optional(
          "pubsub-buffer",
          Forms.size(1L << 10, 1L << 40),
          "The output buffer at which Redis drops a subscriber. Default: Redis's own, 32MB.");
  public static final Setting<Duration> ROUND_TRIP =
      Setting.of(
          "round-trip",
          Forms.duration(Duration.ZERO, Duration.ofSeconds(1)),
          "0s",
          "Added between Redis and every node and publisher.");

  /** What cannot be changed on somebody else's Redis. */
  public static final List<Setting<?>> OF_THE_SERVER =
      List.of(PERSISTENCE, MAXMEMORY, PUBSUB_BUFFER);

  static final Section SECTION =
      new Section("redis", List.of(TOPOLOGY, PERSISTENCE, MAXMEMORY, PUBSUB_BUFFER, ROUND_TRIP));

  private RedisSection() {}

  public static RedisPlan plan(Values values, boolean replicas) {
    Map<String, String> config =
        new TreeMap<>(
            switch (values.find(PERSISTENCE).orElse(Persistence.NONE)) {
              case NONE -> Map.of();
              case RDB -> Map.of("save", "2 1");
              case AOF -> Map.of("appendonly", "yes", "appendfsync", "everysec");
              case AOF_ALWAYS -> Map.of("appendonly", "yes", "appendfsync", "always");
            });
    values.find(MAXMEMORY).ifPresent(bytes -> config.put("maxmemory", bytes.toString()));
    values
        .find(PUBSUB_BUFFER)
        .ifPresent(bytes -> config.put("client-output-buffer-limit", "pubsub " + bytes + " 0 0"));
    return new RedisPlan(values.get(TOPOLOGY), replicas, config);
  }
}
