package dev.fanoutbench.testbed.redis;

import java.util.List;

/** The Redis of one run. */
public interface Deployment extends AutoCloseable {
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

  @Override
  default void close() {
    servers().forEach(RedisServer::close);
  }
}
