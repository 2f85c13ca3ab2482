package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.impl.support.Units;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.redis.Deployment;
import dev.fanoutbench.testbed.redis.RedisServer;
import dev.fanoutbench.testbed.redis.Topology;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Kills a master whose replica may lag, and waits for the replica to take over. */
record FailOver(Duration lag) implements Fault {
  /** Sentinel does not promote a replica that has been cut off for much longer. */
  private static final Duration MAX_LAG = Duration.ofSeconds(4);

  private static final int MAX_KEYS_TRIED = 1000;

  private static final Setting<Duration> LAG =
      Setting.of(
          "lag",
          Forms.duration(Duration.ZERO, MAX_LAG),
          "0s",
          "For how long the replica gets no writes before the master dies.");

  static final FaultKind KIND =
      new FaultKind(
          "fail-over",
          "SIGKILL of the first room's master, which stays dead.",
          List.of(LAG),
          FailOver::of);

  private static Fault of(Values values) {
    if (values.get(RedisSection.TOPOLOGY) == Topology.STANDALONE) {
      throw new IllegalArgumentException(
          "needs \"topology: sentinel\" or \"topology: cluster\" under redis");
    }
    return new FailOver(values.get(LAG));
  }

  @Override
  public Needs needs() {
    return Needs.REPLICAS;
  }

  @Override
  public void play(Stage stage) throws IOException, InterruptedException {
    Deployment redis = stage.props().redis();

    stage.dataIncident(
        lag.isZero() ? "fail over" : "fail over to a replica " + Units.format(lag) + " behind",
        () -> {
          RedisServer master = stage.firstMaster().orElse(null);
          if (master == null) {
            return;
          }
          String key = keyOn(master, redis);
          RedisServer replica =
              redis
                  .replicaOf(master)
                  .orElseThrow(() -> new SetupException(master.name() + " has no replica left"));
          if (!lag.isZero()) {
            // The replica stays up for Sentinel and its peers, but the master turns it away.
            replica.call("CONFIG", "SET", "masteruser", "nobody", "masterauth", "wrong").check();
            replica.call("CLIENT", "KILL", "TYPE", "master").check();
            stage.hold(lag);
          }
          master.kill();
          redis.awaitPromotion(replica, key);
        });
  }

  /** Some key that a master serves, by which its successor can be told. */
  private static String keyOn(RedisServer master, Deployment redis) throws SetupException {
    return IntStream.range(0, MAX_KEYS_TRIED)
        .mapToObj(Integer::toString)
        .filter(key -> redis.masterOf(key).equals(master))
        .findFirst()
        .orElseThrow(() -> new SetupException(master.name() + " serves no slot"));
  }
}
