package dev.fanoutbench.chaos.run;

import dev.fanoutbench.loadgen.shard.ShardGroup;

/** Where the load of each run is generated. */
public sealed interface ShardingMode {
  ShardingMode NONE = new None();

  /** Returns the number of processes that generate the load. */
  int count();

  /** The harness's own process generates the load. */
  record None() implements ShardingMode {
    @Override
    public int count() {
      return 1;
    }
  }

  /** The harness starts the shards as processes on this machine. */
  record Local(int count) implements ShardingMode {
    public Local {
      ShardGroup.checkCount(count);
    }
  }

  /** The shards are started externally, for example as pods. */
  record Remote(ShardGroup group) implements ShardingMode {
    @Override
    public int count() {
      return group.count();
    }
  }
}
