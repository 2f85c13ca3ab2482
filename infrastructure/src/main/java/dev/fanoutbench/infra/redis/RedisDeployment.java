package dev.fanoutbench.infra.redis;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The Redis of one run. */
public interface RedisDeployment extends AutoCloseable {
  /** How nodes and publishers reach it. It may hold a password, and so belongs in no output. */
  String url();

  /** The processes that the harness started for it; none for a Redis that was only named. */
  default List<RedisServer> servers() {
    return List.of();
  }

  /** The harness's own server that now takes the writes to a key. */
  default RedisServer masterOf(String key) {
    return servers().get(0);
  }

  /** The live masters. */
  default List<RedisServer> masters() {
    return servers().stream().filter(each -> each.info("role").equals("master")).toList();
  }

  default Optional<RedisServer> replicaOf(RedisServer master) {
    String port = Integer.toString(master.address().port());
    return servers().stream().filter(each -> each.info("master_port").equals(port)).findFirst();
  }

  /** Returns when a replica has taken a key over from its dead master. */
  default void awaitPromotion(RedisServer replica, String key)
      throws SetupException, InterruptedException {
    Polling.require(
        Duration.ofSeconds(30), "a replica to be promoted", () -> masterOf(key).equals(replica));
  }

  @Override
  default void close() {
    servers().forEach(RedisServer::close);
  }
}
