package dev.fanoutbench.testbed.redis;

import java.util.Map;

/**
 * The Redis that a run asks for.
 *
 * @param replicas whether each master of a cluster has one
 * @param settings lines of redis.conf, by name
 */
public record RedisPlan(Topology topology, boolean replicas, Map<String, String> settings) {}
