package dev.fanoutbench.workers.api;

import dev.fanoutbench.support.EnumNames;

/** When a job is acknowledged. */
public enum Ack {
  /** Once the handler has returned: a crash repeats jobs, and loses none. */
  AFTER,
  /** Before the handler runs: a crash loses jobs. */
  BEFORE,
  /** A common mistake, kept to show what it does. */
  NEVER;

  /** The name on the command line. */
  @Override
  public String toString() {
    return EnumNames.of(this);
  }
}
