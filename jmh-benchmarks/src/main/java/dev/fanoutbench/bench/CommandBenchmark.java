package dev.fanoutbench.bench;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.testbed.payload.Marker;
import java.io.IOException;
import java.util.List;
import org.openjdk.jmh.annotations.Param;

/** The base of benchmarks that send commands straight to Redis, with no node or WebSocket. */
@SuppressWarnings("NullAway.Init") // JMH fills in parameters and calls the set-up.
public abstract class CommandBenchmark extends BenchmarkDefaults {
  static final String KEY = RoomKeys.room("bench");
  static final String GROUP = "bench";
  static final String TEXT = new Marker(0, RoomFixture.SMALL_PAYLOAD).payload(0, 0);
  static final Command ADD =
      Command.on(KEY, "XADD", KEY, "MAXLEN", "~", Backplane.DEFAULT_MAXLEN, "*", "data", TEXT);

  @Param({"lettuce", "jedis"})
  public String driver;

  RedisClient redis;
  RoutingSession session;
  private RedisFixture servers;

  /** Starts and connects to a Redis, and creates an empty stream with a consumer group. */
  void connect() throws IOException, InterruptedException {
    servers = new RedisFixture(RedisFixture.STANDALONE);
    redis = servers.connect(driver);
    session = redis.session();
    session.call(Command.on(KEY, "XGROUP", "CREATE", KEY, GROUP, "$", "MKSTREAM")).check();
  }

  void disconnect() {
    session.close();
    redis.close();
    servers.close();
  }

  /** Returns the entry IDs in the reply to a read of one stream. */
  static List<String> ids(Reply read) {
    return read.list().stream()
        .flatMap(stream -> stream.at(1).list().stream())
        .map(entry -> entry.at(0).text())
        .toList();
  }
}
