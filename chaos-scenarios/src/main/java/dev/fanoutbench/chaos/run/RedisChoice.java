package dev.fanoutbench.chaos.run;

import static java.util.stream.Collectors.toSet;

import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.loadgen.target.RedisUse;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Chooses an experiment's Redis, and looks for one only if some run may need it. */
public final class RedisChoice {
  private RedisChoice() {}

  /** {@code flag} is the value of {@code --redis}, or null. */
  public static RedisSource choose(
      @Nullable String flag,
      List<Scenario> scenarios,
      ShardingMode sharding,
      ProcessWorkspace workspace,
      Consumer<String> notice)
      throws IOException {
    if (flag != null) {
      return RedisSource.parse(flag);
    }
    Set<RedisUse> uses =
        scenarios.stream()
            .flatMap(scenario -> scenario.variants().stream())
            .map(Variant::redisUse)
            .collect(toSet());
    boolean sharded = sharding instanceof ShardingMode.Local;
    if (!sharded && uses.equals(Set.of(RedisUse.NO))) {
      return new RedisSource.None();
    }
    try {
      return RedisSource.find(workspace, notice);
    } catch (SetupException missing) {
      if (uses.contains(RedisUse.YES)) {
        throw missing;
      }
      if (sharded) {
        throw new SetupException(
            "shards are coordinated through a Redis, even if the target uses none; "
                + missing.getMessage(),
            missing);
      }
      RedisSource none = new RedisSource.None();
      scenarios.stream()
          .flatMap(scenario -> notes(scenario, none).stream())
          .distinct()
          .forEach(notice);
      return none;
    }
  }

  /** Returns a sentence for each target that runs without a Redis which it may have wanted. */
  public static List<String> notes(Scenario scenario, RedisSource source) {
    return scenario.variants().stream()
        .filter(
            variant -> source instanceof RedisSource.None && variant.redisUse() == RedisUse.UNKNOWN)
        .flatMap(variant -> variant.target().stream())
        .map(
            target ->
                "No Redis was found, so %s runs without one. If it needs none, put \"redis: false\" in its file; otherwise install redis-server, or pass --redis."
                    .formatted(target.name()))
        .distinct()
        .toList();
  }
}
