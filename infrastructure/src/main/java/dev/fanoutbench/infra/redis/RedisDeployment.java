package dev.fanoutbench.infra.redis;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.redis.ServerAddress;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The Redis of one run. */
public interface RedisDeployment extends AutoCloseable {
  /** The URL of {@link #NONE}. */
  String NO_URL = "";

  /** The longest time for which a master may be down before it is replaced. */
  Duration MAX_FAILOVER_TIME = Duration.ofMinutes(1);

  /** A cluster can take half as long again to agree that a master is down. */
  Duration PROMOTION_TIMEOUT = MAX_FAILOVER_TIME.multipliedBy(2);

  /** Stands for the Redis of a run that has none. */
  RedisDeployment NONE = () -> NO_URL;

  /** Returns the URL for nodes and publishers. It may hold a password, so never print it. */
  String url();

  /** Returns the server processes that the harness started; empty for a URL or a container. */
  default List<RedisServer> servers() {
    return List.of();
  }

  /** Returns the server, among {@link #servers}, that currently takes the writes to a key. */
  default RedisServer masterOf(String key) {
    return servers().get(0);
  }

  /** Returns the live masters. */
  default List<RedisServer> masters() {
    return servers().stream().filter(each -> each.info("role").equals("master")).toList();
  }

  /** Returns the addresses to which Redis may send its clients; empty if it names none. */
  default List<ServerAddress> announced() {
    return List.of();
  }

  /** Returns the live replicas of a master. */
  default List<RedisServer> replicasOf(RedisServer master) {
    String port = Integer.toString(master.address().port());
    return servers().stream().filter(each -> each.info("master_port").equals(port)).toList();
  }

  default Optional<RedisServer> replicaOf(RedisServer master) {
    return replicasOf(master).stream().findFirst();
  }

  /** Takes a master out of service, as the first step of a failover. */
  default void stopMaster(RedisServer master) {
    master.kill();
  }

  /** Returns the new master of a key, once one of a stopped master's replicas has taken over. */
  default RedisServer awaitPromotion(List<RedisServer> replicas, String key)
      throws SetupException, InterruptedException {
    Polling.require(
        PROMOTION_TIMEOUT, "a replica to be promoted", () -> replicas.contains(masterOf(key)));
    return masterOf(key);
  }

  /** Brings a stopped master back as a replica of its successor, and waits until it has synced. */
  default void rejoin(RedisServer old, RedisServer master)
      throws IOException, InterruptedException {
    old.restartAsReplicaOf(master.address());
    old.awaitSync();
  }

  @Override
  default void close() {
    servers().forEach(RedisServer::close);
  }
}
