package dev.fanoutbench.infra.redis;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The Redis of one run. */
public interface RedisDeployment extends AutoCloseable {
  /** The URL of {@link #NONE}. */
  String NO_URL = "";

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

  default Optional<RedisServer> replicaOf(RedisServer master) {
    String port = Integer.toString(master.address().port());
    return servers().stream().filter(each -> each.info("master_port").equals(port)).findFirst();
  }

  /** Waits until a replica has been promoted to master of a key. */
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
