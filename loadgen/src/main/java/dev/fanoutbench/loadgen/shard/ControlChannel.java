package dev.fanoutbench.loadgen.shard;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.RedisUrl;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.driver.RedisDriver;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The keys in Redis through which shards and their coordinator talk. All expire soon after the last
 * of them has gone. A call that gets no answer is repeated, so each is safe to repeat; after {@link
 * #SILENCE} it throws {@link RedisFailure}. Thread-safe.
 */
final class ControlChannel implements AutoCloseable {
  /** Whoever says nothing for this long is gone. */
  static final Duration SILENCE = Duration.ofSeconds(10);

  static final Duration LIFETIME = Duration.ofMinutes(1);
  private static final Duration PARTS_LIFETIME = Duration.ofMinutes(10);
  private static final Duration BLOCK = Duration.ofMillis(500);
  private static final int CHUNK_BYTES = 256 << 10;
  private static final int CLOCK_READINGS = 8;
  private static final int ORDERS_AT_ONCE = 100;

  private final String place;
  private final String orders;
  private final String standings;
  private final String claims;
  private final String parts;
  private final RedisClient redis;
  private final RoutingSession talk;
  private final RoutingSession listen;
  private final AtomicLong posted = new AtomicLong();

  ControlChannel(ShardGroup group) throws IOException {
    String prefix = "fanout-bench:{" + group.name() + "}:";
    orders = prefix + "orders";
    standings = prefix + "standings";
    claims = prefix + "claims";
    parts = prefix + "parts";
    RedisUrl url = RedisUrl.parse(group.redisUrl());
    place = url.toString();
    redis = new RedisClient(url, RedisDriver.JEDIS.connector(), () -> {});
    talk = redis.session();
    listen = redis.session();
  }

  /** Whether nobody else has taken this role. */
  boolean claim(String role) throws SetupException {
    String token = UUID.randomUUID().toString();
    try {
      // A claim that is refused must not prolong the one in its way.
      List<Reply> replies =
          exchange(
              talk,
              on(claims, "HSETNX", role, token),
              on(claims, "HGET", role),
              on(claims, "EXPIRE", LIFETIME.toSeconds(), "NX"));
      replies.forEach(Reply::check);
      return replies.get(1).text().equals(token);
    } catch (RedisFailure e) {
      throw new SetupException(
          "the shards cannot coordinate through " + place + ": " + e.getMessage(), e);
    }
  }

  /** Without a password. */
  String place() {
    return place;
  }

  /** The clock of Redis less {@link System#nanoTime}, from the quickest of some round trips. */
  long clockOffsetNanos() {
    long quickestNanos = Long.MAX_VALUE;
    long offsetNanos = 0;
    for (int i = 0; i < CLOCK_READINGS; i++) {
      long beforeNanos = System.nanoTime();
      Reply time = exchange(talk, Command.on(orders, "TIME")).get(0);
      long tripNanos = System.nanoTime() - beforeNanos;
      if (tripNanos < quickestNanos) {
        quickestNanos = tripNanos;
        offsetNanos =
            SECONDS.toNanos(Long.parseLong(time.at(0).text()))
                + 1000 * Long.parseLong(time.at(1).text())
                - beforeNanos
                - tripNanos / 2;
      }
    }
    return offsetNanos;
  }

  /** Orders are numbered from 1. One thread posts them. */
  void post(CoordinatorCommand command) throws IOException {
    Reply added =
        exchange(
                talk,
                on(
                    orders,
                    "XADD",
                    posted.incrementAndGet() + "-0",
                    "order",
                    ResultJson.MAPPER.writeValueAsBytes(command)),
                expire(orders, LIFETIME))
            .get(0);
    if (!added.isError("ERR The ID specified in XADD is equal or smaller")) {
      added.check();
    }
  }

  /** Waits a little, if there is none yet. */
  List<CoordinatorCommand> commandsAfter(long number) throws IOException {
    Command read =
        Command.on(
            orders,
            "XREAD",
            "COUNT",
            ORDERS_AT_ONCE,
            "BLOCK",
            BLOCK.toMillis(),
            "STREAMS",
            orders,
            number + "-0");
    List<CoordinatorCommand> found = new ArrayList<>();
    for (Reply stream : exchange(listen, read).get(0).list()) {
      for (Reply entry : stream.at(1).list()) {
        if (!entry.at(0).text().equals((number + found.size() + 1) + "-0")) {
          throw new IOException("Redis has lost some of the coordinator's commands");
        }
        found.add(
            ResultJson.MAPPER.readValue(
                entry.at(1).field("order").bytes(), CoordinatorCommand.class));
      }
    }
    return found;
  }

  void tell(int shard, ShardStatus status) throws IOException {
    exchange(
            talk,
            on(standings, "HSET", shard, ResultJson.MAPPER.writeValueAsBytes(status)),
            expire(standings, LIFETIME),
            expire(claims, LIFETIME))
        .forEach(Reply::check);
  }

  /** The last of each shard that has arrived. */
  Map<Integer, ShardStatus> status() throws IOException {
    List<Reply> pairs = exchange(listen, on(standings, "HGETALL")).get(0).list();
    Map<Integer, ShardStatus> all = new HashMap<>();
    for (int i = 0; i < pairs.size(); i += 2) {
      all.put(
          Integer.valueOf(pairs.get(i).text()),
          ResultJson.MAPPER.readValue(pairs.get(i + 1).bytes(), ShardStatus.class));
    }
    return all;
  }

  /** In chunks, so that no command holds Redis or a connection for long. */
  void put(int shard, byte[] part) {
    for (int from = 0; from <= part.length; from += CHUNK_BYTES) {
      byte[] chunk = Arrays.copyOfRange(part, from, Math.min(part.length, from + CHUNK_BYTES));
      exchange(talk, on(parts, "HSET", shard + ":" + from, chunk), expire(parts, PARTS_LIFETIME))
          .forEach(Reply::check);
    }
  }

  byte[] get(int shard) throws IOException {
    ByteArrayOutputStream part = new ByteArrayOutputStream();
    while (true) {
      Reply chunk = exchange(listen, on(parts, "HGET", shard + ":" + part.size())).get(0);
      if (chunk.isNil()) {
        throw new IOException("Redis has lost it");
      }
      part.writeBytes(chunk.bytes());
      if (chunk.bytes().length < CHUNK_BYTES) {
        return part.toByteArray();
      }
    }
  }

  /** One try, since the keys expire anyway. */
  void erase() {
    synchronized (talk) {
      var unused = talk.call(on(orders, "DEL", standings, claims, parts));
    }
  }

  @Override
  public void close() {
    talk.close();
    listen.close();
    redis.close();
  }

  private static List<Reply> exchange(RoutingSession session, Command... commands) {
    long deadline = System.nanoTime() + SILENCE.toNanos();
    while (true) {
      List<Reply> replies;
      synchronized (session) {
        replies = session.exchange(List.of(commands), BLOCK);
      }
      Optional<Reply> unanswered =
          replies.stream()
              .filter(reply -> !reply.succeeded() && !reply.failedAs(RedisFailure.Kind.REJECTED))
              .findFirst();
      if (unanswered.isEmpty()) {
        return replies;
      }
      if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
        unanswered.get().check();
      }
      LockSupport.parkNanos(RedisClient.RETRY_DELAY.toNanos());
    }
  }

  private static Command on(String key, String verb, Object... rest) {
    return Command.on(key, verb, key, List.of(rest));
  }

  private static Command expire(String key, Duration lifetime) {
    return on(key, "EXPIRE", lifetime.toSeconds());
  }
}
