package dev.fanoutbench.infra.redis;

import dev.fanoutbench.infra.Polling;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A master, a replica, and one sentinel that fails over once the master is down for 500 ms. */
public record SentinelDeployment(RedisServer first, RedisServer second, RedisServer sentinel)
    implements RedisDeployment {
  private static final String NAME = "fanout";
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  public static SentinelDeployment start(ServerSpec spec) throws IOException, InterruptedException {
    RedisServer first = RedisServer.start("redis-1", spec);
    String master = first.address().host() + " " + first.address().port();
    RedisServer second =
        RedisServer.start("redis-2", spec.withDefaults(Map.of("replicaof", master)));
    Polling.require(TIMEOUT, "the replica to sync", () -> first.info("slave0").contains("online"));
    List<String> config =
        List.of(
            "sentinel monitor " + NAME + " " + master + " 1",
            "sentinel down-after-milliseconds " + NAME + " 500",
            "sentinel failover-timeout " + NAME + " 3000");
    var started =
        new SentinelDeployment(first, second, RedisServer.startSentinel("sentinel", spec, config));
    Polling.require(TIMEOUT, "the sentinel to see the replica", started::canFailOver);
    return started;
  }

  @Override
  public String url() {
    return "redis-sentinel://" + sentinel.address() + "#" + NAME;
  }

  @Override
  public List<RedisServer> servers() {
    return List.of(sentinel, first, second);
  }

  @Override
  public RedisServer masterOf(String key) {
    return master();
  }

  public RedisServer master() {
    String port = sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME).at(1).text();
    return Integer.parseInt(port) == first.address().port() ? first : second;
  }

  public RedisServer replica() {
    return master().equals(first) ? second : first;
  }

  /** Kills the master, and returns when the replica has taken over. */
  public void failOver() throws IOException, InterruptedException {
    RedisServer replica = replica();
    master().kill();
    Polling.require(TIMEOUT, "the replica to be promoted", () -> master().equals(replica));
  }

  private boolean canFailOver() {
    return sentinel.call("SENTINEL", "REPLICAS", NAME).list().stream()
        .anyMatch(replica -> replica.field("master-link-status").text().equals("ok"));
  }
}
