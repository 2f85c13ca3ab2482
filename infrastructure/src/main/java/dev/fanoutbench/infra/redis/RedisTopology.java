package dev.fanoutbench.infra.redis;

/** How the servers of a Redis are arranged. */
public enum RedisTopology {
  STANDALONE,
  SENTINEL,
  CLUSTER,
  /** A master and its replicas behind one address, as managed services offer them. */
  ENDPOINT
}
