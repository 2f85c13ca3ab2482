package dev.fanoutbench.chaos.run;

import dev.fanoutbench.testbed.shard.Troupe;

/** Where the load of each run is made. */
public sealed interface Sharding {
  Sharding NONE = new None();

  /** How many processes share it. */
  int count();

  /** In the harness's own process. */
  record None() implements Sharding {
    @Override
    public int count() {
      return 1;
    }
  }

  /** In processes that the harness starts on this machine. */
  record Local(int count) implements Sharding {
    public Local {
      Troupe.checkCount(count);
    }
  }

  /** In processes that somebody else starts, such as pods. */
  record Remote(Troupe troupe) implements Sharding {
    @Override
    public int count() {
      return troupe.count();
    }
  }
}
