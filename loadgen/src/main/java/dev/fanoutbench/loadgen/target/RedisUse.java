package dev.fanoutbench.loadgen.target;

/** Whether a server uses the run's Redis. */
public enum RedisUse {
  YES,
  NO,
  /** The target file shows no sign of it, but the server may read {@code REDIS_URL}. */
  UNKNOWN
}
