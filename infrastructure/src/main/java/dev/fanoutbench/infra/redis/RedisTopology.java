package dev.fanoutbench.infra.redis;

/** How the servers of a Redis are arranged. */
public enum RedisTopology {
  STANDALONE,
  SENTINEL,
  CLUSTER
}
