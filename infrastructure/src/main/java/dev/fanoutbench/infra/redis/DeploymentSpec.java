package dev.fanoutbench.infra.redis;

import java.util.Map;

/**
 * The Redis that a run asks for.
 *
 * @param settings lines of redis.conf, by name
 */
public record DeploymentSpec(
    RedisTopology topology, ReplicationSpec replication, Map<String, String> settings) {
  public DeploymentSpec(RedisTopology topology, Map<String, String> settings) {
    this(topology, ReplicationSpec.NONE, settings);
  }
}
