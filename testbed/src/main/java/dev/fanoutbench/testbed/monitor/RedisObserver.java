package dev.fanoutbench.testbed.monitor;

import dev.fanoutbench.infra.redis.RedisAdmin;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Confirmation;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.RedisUrl;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.driver.RedisDriver;
import dev.fanoutbench.testbed.payload.Marker;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** The harness's own connection to a run's Redis, which bypasses every proxy. Thread-safe. */
public final class RedisObserver implements AutoCloseable {
  private static final List<String> VERSIONS =
      List.of("redis_version", "valkey_version", "redis_mode", "server_mode");
  private static final List<String> SETTINGS =
      List.of(
          "save",
          "appendonly",
          "appendfsync",
          "maxmemory",
          "maxmemory-policy",
          "client-output-buffer-limit",
          "io-threads");

  private static final int KEYS_PER_ROUND_TRIP = 1000;
  private static final int MAX_ATTEMPTS = 20;

  /** Pending entries and lag, summed over the consumer groups of some streams. */
  record Backlog(long pending, long lag) {}

  private final RedisClient redis;
  private final RoutingSession session;

  public RedisObserver(String url) throws IOException {
    redis = new RedisClient(RedisUrl.parse(url), RedisDriver.JEDIS.connector(), () -> {});
    session = redis.session();
  }

  /** Returns the version and the settings that affect results, as far as Redis reveals them. */
  public synchronized Map<String, String> describe() {
    Map<String, String> facts =
        new LinkedHashMap<>(RedisAdmin.fields(session.call(Command.of("INFO", "server"))));
    facts.keySet().retainAll(VERSIONS);
    for (String name : SETTINGS) {
      Reply value = session.call(Command.of("CONFIG", "GET", name));
      if (value.succeeded() && !value.field(name).isNil()) {
        facts.put(name, value.field(name).text());
      }
    }
    return facts;
  }

  public boolean isCluster() {
    return "1".equals(info().get("cluster_enabled"));
  }

  public synchronized boolean hasReplicas(int count) {
    Command ping = Command.of("PING").withConfirmation(Confirmation.ofWrites(count));
    return redis.masters().stream().allMatch(master -> session.callOn(master, ping).succeeded());
  }

  /** Waits for Redis to answer for a key, then runs the reader. Throws {@link RedisFailure}. */
  public synchronized <T> T read(String key, Function<RoutingSession, T> reader) {
    awaitReachable(List.of(key));
    return reader.apply(session);
  }

  /** Deletes streams, and with them their groups. Throws {@link RedisFailure}. */
  public synchronized void remove(List<String> keys) {
    for (int first = 0; first < keys.size(); first += KEYS_PER_ROUND_TRIP) {
      callForEachKey(keys.subList(first, Math.min(keys.size(), first + KEYS_PER_ROUND_TRIP)), "DEL")
          .forEach(Reply::check);
    }
  }

  @Override
  public synchronized void close() {
    session.close();
    redis.close();
  }

  synchronized Map<String, String> info() {
    return RedisAdmin.fields(session.call(Command.of("INFO")));
  }

  /** Returns, for each key, the XRANGE reply with the stream's oldest {@code count} entries. */
  synchronized List<Reply> oldestEntries(List<String> keys, int count) {
    return session.exchange(
        keys.stream()
            .map(key -> Command.on(key, "XRANGE", key, "-", "+", "COUNT", count))
            .toList());
  }

  /** Returns the identity of the message in a stream entry's field, or {@link Marker#NONE}. */
  static long identityOf(Reply entry, String field, Marker marker) {
    Reply data = entry.at(1).field(field);
    return data.isNil() ? Marker.NONE : marker.find(data.bytes(), 0, data.bytes().length);
  }

  /** Returns the backlog; empty if there are no keys, or Redis does not answer for all of them. */
  synchronized Optional<Backlog> backlog(List<String> keys) {
    List<Reply> replies = callForEachKey(keys, "XINFO", "GROUPS");
    if (keys.isEmpty() || !replies.stream().allMatch(Reply::succeeded)) {
      return Optional.empty();
    }
    List<Reply> groups = replies.stream().flatMap(reply -> reply.list().stream()).toList();
    return Optional.of(new Backlog(sum(groups, "pending"), sum(groups, "lag")));
  }

  /** Retries, since after a restart or failover calls first hit a dead socket or the old master. */
  synchronized void awaitReachable(List<String> keys) {
    for (int attempt = 0;
        attempt < MAX_ATTEMPTS && !callForEachKey(keys, "XLEN").stream().allMatch(Reply::succeeded);
        attempt++) {
      LockSupport.parkNanos(RedisClient.RETRY_DELAY.toNanos());
    }
  }

  synchronized List<Reply> exchange(List<Command> commands) {
    return session.exchange(commands);
  }

  synchronized List<Reply> callForEachKey(List<String> keys, String... command) {
    return session.exchange(
        keys.stream().map(key -> Command.on(key, List.of(command), key)).toList());
  }

  private static long sum(List<Reply> groups, String field) {
    return groups.stream()
        .map(group -> group.field(field))
        .filter(value -> !value.isNil())
        .mapToLong(Reply::number)
        .sum();
  }
}
