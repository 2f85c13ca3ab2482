package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.redis.RedisTopology;
import dev.fanoutbench.support.Units;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Kills a master whose replica may lag, and waits for the replica to take over. */
record FailOver(Duration lag) implements Fault {
  /** Sentinel does not promote a replica that has been disconnected for much longer than this. */
  private static final Duration MAX_LAG = Duration.ofSeconds(4);

  private static final int MAX_KEYS_TRIED = 1000;

  private static final Setting<Duration> LAG =
      Setting.of(
          "lag",
          ValueTypes.duration(Duration.ZERO, MAX_LAG),
          "0s",
          "For how long the replica gets no writes before the master dies.");

  static final FaultKind KIND =
      new FaultKind(
          "fail-over",
          "SIGKILL of the first room's master, which stays dead.",
          List.of(LAG),
          FailOver::of);

  private static Fault of(SettingValues values) {
    if (values.get(RedisSection.TOPOLOGY) == RedisTopology.STANDALONE) {
      throw new IllegalArgumentException(
          "needs \"topology: sentinel\" or \"topology: cluster\" under redis");
    }
    return new FailOver(values.get(LAG));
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
          RedisServer master = context.firstMaster().orElse(null);
          if (master == null) {
            return;
          }
          String key = keyOn(master, redis);
          RedisServer replica =
              redis
                  .replicaOf(master)
                  .orElseThrow(() -> new SetupException(master.name() + " has no replica left"));
          if (!lag.isZero()) {
            // Wrong credentials stop replication, while Sentinel and peers still reach the replica.
            replica.call("CONFIG", "SET", "masteruser", "nobody", "masterauth", "wrong").check();
            replica.call("CLIENT", "KILL", "TYPE", "master").check();
            context.hold(lag);
          }
          master.kill();
          redis.awaitPromotion(replica, key);
        });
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
