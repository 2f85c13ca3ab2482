package dev.fanoutbench.workers.api;

import dev.fanoutbench.support.EnumNames;

/** When a job is acknowledged. */
public enum Ack {
  /** After the handler has returned: a crash repeats jobs, but loses none. */
  AFTER,
  /** Before the handler runs: a crash loses jobs. */
  BEFORE,
  /** Jobs are never acknowledged. This is a common mistake, offered to show its effect. */
  NEVER;

  /** Returns the name that the command line uses. */
  @Override
  public String toString() {
    return EnumNames.of(this);
  }
}
