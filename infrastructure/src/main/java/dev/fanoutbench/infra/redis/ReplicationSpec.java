package dev.fanoutbench.infra.redis;

import java.time.Duration;
import java.util.Optional;

/**
 * The replicas of a Redis, and how it fails over to them.
 *
 * @param replicas the number for each master; Sentinel and an endpoint always have one or more
 * @param roundTrip added between a master and its replicas, except under Sentinel and Cluster
 * @param failoverTime how long a master is down before it is replaced; empty for the topology's own
 * @param keepsOldConnections whether an endpoint's old master is demoted, and not killed
 */
public record ReplicationSpec(
    int replicas,
    Duration roundTrip,
    Optional<Duration> failoverTime,
    boolean keepsOldConnections) {
  public static final ReplicationSpec NONE = of(0);

  /** The failover time of Sentinel and of an endpoint, unless one is given. */
  static final Duration DEFAULT_FAILOVER_TIME = Duration.ofMillis(500);

  public static ReplicationSpec of(int replicas) {
    return new ReplicationSpec(replicas, Duration.ZERO, Optional.empty(), true);
  }
}
