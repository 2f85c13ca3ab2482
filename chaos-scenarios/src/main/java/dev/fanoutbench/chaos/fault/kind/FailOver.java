package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.settings.NodeSection;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.redis.RedisTopology;
import dev.fanoutbench.support.Units;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Stops a master whose replicas may lag, and waits for one of them to take over.
 *
 * @param rejoin how long after that the old master returns as a replica; empty for never
 */
record FailOver(Duration lag, Optional<Duration> rejoin) implements Fault {
  /** Sentinel does not promote a replica that has been disconnected for much longer than this. */
  private static final Duration MAX_LAG = Duration.ofSeconds(4);

  private static final int MAX_KEYS_TRIED = 1000;

  private static final Setting<Duration> LAG =
      Setting.of(
          "lag",
          ValueTypes.duration(Duration.ZERO, MAX_LAG),
          "0s",
          "For how long the replica gets no writes before the master dies.");
  private static final Setting<Duration> REJOIN =
      Setting.optional(
          "rejoin",
          ValueTypes.duration(Duration.ZERO, Duration.ofHours(1)),
          "The old master is a replica this long after the promotion. Default: at once if it keeps its connections or replicas are waited for, or else never.");

  static final FaultKind KIND =
      new FaultKind(
          "fail-over",
          "A replica replaces the first room's master.",
          List.of(LAG, REJOIN),
          FailOver::of);

  private static Fault of(SettingValues values) {
    if (values.get(RedisSection.TOPOLOGY) == RedisTopology.STANDALONE) {
      throw new IllegalArgumentException(
          "needs \"topology: sentinel\" or \"topology: cluster\" under redis, or \"topology: endpoint\"");
    }
    boolean rejoinsByDefault =
        NodeSection.needsReplicas(values) || RedisSection.keepsOldConnections(values);
    return new FailOver(
        values.get(LAG),
        values
            .find(REJOIN)
            .or(() -> rejoinsByDefault ? Optional.of(Duration.ZERO) : Optional.empty()));
  }

  @Override
  public FaultRequirements requirements() {
    return FaultRequirements.REPLICAS;
  }

  @Override
  public void inject(FaultContext context) throws IOException, InterruptedException {
    RedisDeployment redis = context.system().redis();

    context.injectWithDataRisk(
        lag.isZero() ? "fail over" : "fail over to a replica " + Units.format(lag) + " behind",
        () -> {
          Optional<RedisServer> master = context.firstMaster();
          if (master.isPresent()) {
            replace(master.get(), redis, context);
          }
        });
  }

  private void replace(RedisServer master, RedisDeployment redis, FaultContext context)
      throws IOException, InterruptedException {
    String key = keyOn(master, redis);
    List<RedisServer> replicas = redis.replicasOf(master);
    if (replicas.isEmpty()) {
      throw new SetupException(
          master.name() + " has no replica left; give the earlier fail-over a \"rejoin\"");
    }
    if (!lag.isZero()) {
      replicas.forEach(replica -> replica.setReplicating(false));
      context.hold(lag);
    }
    redis.stopMaster(master);
    RedisServer promoted = redis.awaitPromotion(replicas, key);
    replicas.forEach(replica -> replica.setReplicating(true));
    if (rejoin.isPresent()) {
      context.hold(rejoin.get());
      redis.rejoin(master, promoted);
      promoted.awaitReplicas(replicas.size());
    }
  }

  /** Returns a key that this master serves, which later identifies the new master. */
  private static String keyOn(RedisServer master, RedisDeployment redis) throws SetupException {
    return IntStream.range(0, MAX_KEYS_TRIED)
        .mapToObj(Integer::toString)
        .filter(key -> redis.masterOf(key).equals(master))
        .findFirst()
        .orElseThrow(() -> new SetupException(master.name() + " serves no slot"));
  }
}
