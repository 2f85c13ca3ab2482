package dev.fanoutbench.chaos.run;

import dev.fanoutbench.loadgen.shard.ShardGroup;

/** Where the load of each run is made. */
public sealed interface ShardingMode {
  ShardingMode NONE = new None();

  /** How many processes share it. */
  int count();

  /** In the harness's own process. */
  record None() implements ShardingMode {
    @Override
    public int count() {
      return 1;
    }
  }

  /** In processes that the harness starts on this machine. */
  record Local(int count) implements ShardingMode {
    public Local {
      ShardGroup.checkCount(count);
    }
  }

  /** In processes that somebody else starts, such as pods. */
  record Remote(ShardGroup group) implements ShardingMode {
    @Override
    public int count() {
      return group.count();
    }
  }
}
