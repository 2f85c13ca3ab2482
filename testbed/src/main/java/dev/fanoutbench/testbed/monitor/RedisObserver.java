package dev.fanoutbench.testbed.monitor;

import dev.fanoutbench.checker.history.StreamContent;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.infra.redis.RedisAdmin;
import dev.fanoutbench.redis.Command;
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
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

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
  private static final int PAGE_BYTES = 4 << 20;
  private static final int MAX_PAGE_ENTRIES = 1000;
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

  /** Reads which of a run's messages a stream holds in a field. Throws {@link RedisFailure}. */
  public synchronized StreamContent content(
      String key, String field, Schedule schedule, Marker marker, int payloadBytes) {
    awaitReachable(key);
    List<RoaringBitmap> held =
        Stream.generate(RoaringBitmap::new).limit(schedule.publishers()).toList();
    int count = Math.min(MAX_PAGE_ENTRIES, PAGE_BYTES / payloadBytes);
    for (String from = "-"; ; ) {
      List<Reply> page =
          session.call(Command.on(key, "XRANGE", key, from, "+", "COUNT", count)).list();
      for (Reply entry : page) {
        long identity = identityOf(entry, field, marker);
        if (identity != Marker.NONE && !Marker.isProbe(identity)) {
          held.get(schedule.publisherOf(Marker.track(identity))).add(Marker.sequence(identity));
        }
        from = "(" + entry.at(0).text();
      }
      if (page.size() < count) {
        // A run keeps every snapshot, and consecutive numbers compress to a few bytes.
        held.forEach(RoaringBitmap::runOptimize);
        held.forEach(RoaringBitmap::trim);
        return new StreamContent(held, wasTrimmed(key));
      }
    }
  }

  /** Waits for Redis to answer for a key, then runs the reader. Throws {@link RedisFailure}. */
  public synchronized <T> T read(String key, Function<RoutingSession, T> reader) {
    awaitReachable(key);
    return reader.apply(session);
  }

  /** Deletes streams, and with them their groups. Throws {@link RedisFailure}. */
  public synchronized void remove(List<String> keys) {
    for (int first = 0; first < keys.size(); first += MAX_PAGE_ENTRIES) {
      callForEachKey(keys.subList(first, Math.min(keys.size(), first + MAX_PAGE_ENTRIES)), "DEL")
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
  private void awaitReachable(String key) {
    for (int attempt = 0;
        attempt < MAX_ATTEMPTS && !session.call(Command.on(key, "XLEN", key)).succeeded();
        attempt++) {
      LockSupport.parkNanos(RedisClient.RETRY_DELAY.toNanos());
    }
  }

  private boolean wasTrimmed(String key) {
    Reply info = session.call(Command.on(key, "XINFO", "STREAM", key));
    if (info.isError("ERR no such key")) {
      return false;
    }
    Reply added = info.field("entries-added");
    return added.isNil() || added.number() > info.field("length").number();
  }

  private List<Reply> callForEachKey(List<String> keys, String... command) {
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
