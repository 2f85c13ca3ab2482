package dev.fanoutbench.infra.redis;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Connection;
import dev.fanoutbench.redis.Connector;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.ServerAccess;
import dev.fanoutbench.redis.ServerAddress;
import dev.fanoutbench.redis.driver.RedisDriver;
import dev.fanoutbench.support.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sends commands to one particular server, without routing, as redis-cli does. Thread-safe. */
public final class RedisAdmin implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final Connector connector = RedisDriver.JEDIS.connector();
  private final ServerAddress address;
  private final ServerAccess access;

  public RedisAdmin(ServerAddress address, ServerAccess access) {
    this.address = address;
    this.access = access;
  }

  /** Runs a command on a new connection, so a server restart does not affect the next call. */
  public Reply call(Object... arguments) {
    try (Connection connection = connector.connect(address, access)) {
      return connection.exchange(List.of(Command.of(arguments)), TIMEOUT).get(0);
    } catch (IOException e) {
      return Reply.failed(RedisFailure.Kind.NOT_SENT, Failures.rootMessage(e));
    }
  }

  /** Parses the {@code name:value} lines of INFO or CLUSTER INFO; empty if the command failed. */
  public static Map<String, String> fields(Reply info) {
    Map<String, String> fields = new LinkedHashMap<>();
    for (String line : info.succeeded() ? info.text().lines().toList() : List.<String>of()) {
      String[] nameAndValue = line.split(":", 2);
      if (nameAndValue.length == 2) {
        fields.put(nameAndValue[0], nameAndValue[1]);
      }
    }
    return fields;
  }

  @Override
  public void close() {
    connector.close();
  }
}
