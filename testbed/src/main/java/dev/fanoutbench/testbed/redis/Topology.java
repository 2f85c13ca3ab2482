package dev.fanoutbench.testbed.redis;

/** How the servers of a Redis are arranged. */
public enum Topology {
  STANDALONE,
  SENTINEL,
  CLUSTER
}
