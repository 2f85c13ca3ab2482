package dev.fanoutbench.infra.redis;

import java.util.Map;

/**
 * The Redis that a run asks for.
 *
 * @param replicas whether each master of a cluster has a replica
 * @param settings lines of redis.conf, by name
 */
public record DeploymentSpec(
    RedisTopology topology, boolean replicas, Map<String, String> settings) {}
