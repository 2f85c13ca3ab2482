package dev.fanoutbench.impl.api;

import dev.fanoutbench.support.EnumNames;

/** The Redis client library. */
public enum Driver {
  LETTUCE,
  JEDIS;

  /** The name on the command line. */
  @Override
  public String toString() {
    return EnumNames.of(this);
  }
}
