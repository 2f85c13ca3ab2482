package dev.fanoutbench.chaos.settings;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.infra.redis.DeploymentSpec;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.redis.RedisTopology;
import dev.fanoutbench.infra.redis.ReplicationSpec;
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

  /** What becomes of the connections to an endpoint's old master. */
  enum OldConnections {
    /** They stay open, to what is now a replica. */
    STAY,
    CUT
  }

  public static final Setting<RedisTopology> TOPOLOGY =
      Setting.of(
          "topology",
          ValueTypes.choice(RedisTopology.class),
          "standalone",
          "One server, Sentinel, a Cluster of three masters, or a master and replica behind one address.");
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
  private static final Setting<Duration> REPLICA_ROUND_TRIP =
      Setting.withUnsavedDefault(
          "replica-round-trip",
          ValueTypes.duration(Duration.ZERO, Duration.ofMillis(250)),
          "0s",
          "Added between a master and its replicas.");
  private static final Setting<Duration> FAILOVER_TIME =
      Setting.optional(
          "failover-time",
          ValueTypes.duration(Duration.ofMillis(500), RedisDeployment.MAX_FAILOVER_TIME),
          "How long a master is down before its replacement begins. Default: 500ms, or 1s in a cluster.");
  private static final Setting<OldConnections> OLD_CONNECTIONS =
      Setting.withUnsavedDefault(
          "old-connections",
          ValueTypes.choice(OldConnections.class),
          "stay",
          "Whether a failover behind an endpoint leaves connections on the old master, or cuts them.");

  /** The settings that reconfigure the server, and so cannot apply to a Redis given by URL. */
  public static final List<Setting<?>> SERVER_SETTINGS =
      List.of(
          PERSISTENCE,
          MAXMEMORY,
          PUBSUB_BUFFER,
          REPLICA_ROUND_TRIP,
          FAILOVER_TIME,
          OLD_CONNECTIONS);

  public static final SettingsSection SECTION =
      new SettingsSection(
          "redis",
          List.of(
              TOPOLOGY,
              PERSISTENCE,
              MAXMEMORY,
              PUBSUB_BUFFER,
              ROUND_TRIP,
              REPLICA_ROUND_TRIP,
              FAILOVER_TIME,
              OLD_CONNECTIONS));

  private RedisSection() {}

  public static void check(SettingValues values) {
    RedisTopology topology = values.get(TOPOLOGY);
    if (!values.get(REPLICA_ROUND_TRIP).isZero()
        && (topology == RedisTopology.SENTINEL || topology == RedisTopology.CLUSTER)) {
      throw values.error(
          "replica-round-trip needs the topology standalone or endpoint", REPLICA_ROUND_TRIP);
    }
    if (values.has(FAILOVER_TIME) && topology == RedisTopology.STANDALONE) {
      throw values.error("failover-time needs a topology that can fail over", FAILOVER_TIME);
    }
    // Other topologies always cut, so a list of topologies can be combined with that value.
    if (values.has(OLD_CONNECTIONS)
        && values.get(OLD_CONNECTIONS) == OldConnections.STAY
        && topology != RedisTopology.ENDPOINT) {
      throw values.error(
          "old connections can stay only with \"topology: endpoint\"", OLD_CONNECTIONS);
    }
  }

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
    var replication =
        new ReplicationSpec(
            replicas ? values.get(NodeSection.REPLICAS) : 0,
            values.get(REPLICA_ROUND_TRIP),
            values.find(FAILOVER_TIME),
            keepsOldConnections(values));
    return new DeploymentSpec(values.get(TOPOLOGY), replication, config);
  }

  /** Whether a failover demotes the old master and leaves its clients connected to it. */
  public static boolean keepsOldConnections(SettingValues values) {
    return values.get(TOPOLOGY) == RedisTopology.ENDPOINT
        && values.get(OLD_CONNECTIONS) == OldConnections.STAY;
  }
}
