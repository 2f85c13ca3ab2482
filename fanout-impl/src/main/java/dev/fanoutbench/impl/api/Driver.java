package dev.fanoutbench.impl.api;

import dev.fanoutbench.support.EnumNames;

/** The Redis client library. */
public enum Driver {
  LETTUCE,
  JEDIS;

  /** Returns the name used on the command line. */
  @Override
  public String toString() {
    return EnumNames.of(this);
  }
}
