package dev.fanoutbench.infra.redis;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.redis.ServerAddress;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A master, its replicas, and one sentinel that fails over once the master is down. */
public record SentinelDeployment(List<RedisServer> data, RedisServer sentinel)
    implements RedisDeployment {
  private static final String NAME = "fanout";
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  public static SentinelDeployment start(ServerSpec spec) throws IOException, InterruptedException {
    return start(spec, ReplicationSpec.NONE);
  }

  public static SentinelDeployment start(ServerSpec spec, ReplicationSpec replication)
      throws IOException, InterruptedException {
    // A sentinel must see its replicas follow the master itself, so they get no proxy.
    List<RedisServer> data =
        ReplicatedDeployment.start(spec, ReplicationSpec.of(replication.replicas())).servers();
    RedisServer first = data.get(0);
    Duration downAfter = replication.failoverTime().orElse(ReplicationSpec.DEFAULT_FAILOVER_TIME);
    List<String> config =
        List.of(
            "sentinel monitor %s %s %d 1"
                .formatted(NAME, first.address().host(), first.address().port()),
            "sentinel down-after-milliseconds " + NAME + " " + downAfter.toMillis(),
            "sentinel failover-timeout " + NAME + " 3000");
    var started =
        new SentinelDeployment(
            List.copyOf(data), RedisServer.startSentinel("sentinel", spec, config));
    // The sentinel also reconnects at this period. At its default of a second, a new master would
    // count as down before the sentinel has connected to it, and be replaced in its turn.
    started.sentinel.call("SENTINEL", "DEBUG", "PING-PERIOD", 100).check();
    Polling.require(TIMEOUT, "the sentinel to see the replicas", started::canFailOver);
    return started;
  }

  @Override
  public String url() {
    return "redis-sentinel://" + sentinel.address() + "#" + NAME;
  }

  @Override
  public List<RedisServer> servers() {
    return Stream.concat(Stream.of(sentinel), data.stream()).toList();
  }

  @Override
  public List<ServerAddress> announced() {
    return servers().stream().map(RedisServer::address).toList();
  }

  @Override
  public RedisServer masterOf(String key) {
    return master();
  }

  public RedisServer master() {
    String port = sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME).at(1).text();
    return data.stream()
        .filter(each -> each.address().port() == Integer.parseInt(port))
        .findFirst()
        .orElseThrow();
  }

  public RedisServer replica() {
    return data.get(master().equals(data.get(0)) ? 1 : 0);
  }

  /** Kills the master, and returns when the replica has taken over. */
  public void failOver() throws IOException, InterruptedException {
    RedisServer replica = replica();
    master().kill();
    Polling.require(TIMEOUT, "the replica to be promoted", () -> master().equals(replica));
  }

  private boolean canFailOver() {
    return sentinel.call("SENTINEL", "REPLICAS", NAME).list().stream()
            .filter(replica -> replica.field("master-link-status").text().equals("ok"))
            .count()
        == data.size() - 1;
  }
}
