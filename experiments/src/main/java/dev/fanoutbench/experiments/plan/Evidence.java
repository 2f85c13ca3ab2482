package dev.fanoutbench.experiments.plan;

import dev.fanoutbench.impl.api.Strategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the runs of a plan have shown about one design. */
final class Evidence {
  final String name;

  /** Empty for a target. */
  final Optional<Strategy> strategy;

  /** The valid runs, smallest first. */
  final List<SizeRun> sizes = new ArrayList<>();

  /** The valid run with a failover, at the smallest size. */
  Optional<SizeRun> failover = Optional.empty();

  /** The load that one node held. */
  Optional<NodeModel> capacity = Optional.empty();

  /** What Redis used under that load. */
  Optional<RedisModel.Reading> trial = Optional.empty();

  Evidence(String name, Optional<Strategy> strategy) {
    this.name = name;
    this.strategy = strategy;
  }

  /** Whether clients got every message through drops and deploys, even if the product has none. */
  boolean lostNothing() {
    return sizes.stream().allMatch(size -> size.run().totals().lost() == 0);
  }

  /** Whether a failover can remove stored messages that were acknowledged. */
  boolean takesWritesBack() {
    return strategy.filter(each -> each.usesStream() && !each.needsReplicas()).isPresent()
        || failover.filter(size -> size.run().published().lostByRedis() > 0).isPresent();
  }
}
