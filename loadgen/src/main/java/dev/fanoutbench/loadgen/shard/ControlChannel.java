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
 * The Redis keys through which shards and their coordinator communicate. The keys expire soon after
 * the last process has gone. An unanswered call is retried, so every call is idempotent; after
 * {@link #PEER_TIMEOUT} it throws {@link RedisFailure}. Thread-safe.
 */
final class ControlChannel implements AutoCloseable {
  /** A peer that is silent for this long counts as dead. */
  static final Duration PEER_TIMEOUT = Duration.ofSeconds(10);

  static final Duration KEY_TTL = Duration.ofMinutes(1);
  private static final Duration RESULTS_TTL = Duration.ofMinutes(10);
  private static final Duration BLOCK = Duration.ofMillis(500);
  private static final int CHUNK_BYTES = 256 << 10;
  private static final int CLOCK_READINGS = 8;
  private static final int MAX_COMMANDS_PER_READ = 100;

  private final String displayUrl;
  private final String commandsKey;
  private final String statusesKey;
  private final String claimsKey;
  private final String resultsKey;
  private final RedisClient redis;
  private final RoutingSession writeSession;
  private final RoutingSession readSession;
  private final AtomicLong lastCommandNumber = new AtomicLong();

  ControlChannel(ShardGroup group) throws IOException {
    String prefix = "fanout-bench:{" + group.name() + "}:";
    commandsKey = prefix + "orders";
    statusesKey = prefix + "standings";
    claimsKey = prefix + "claims";
    resultsKey = prefix + "parts";
    RedisUrl url = RedisUrl.parse(group.redisUrl());
    displayUrl = url.toString();
    redis = new RedisClient(url, RedisDriver.JEDIS.connector(), () -> {});
    writeSession = redis.session();
    readSession = redis.session();
  }

  /** Claims a role. Returns false if another process holds it. */
  boolean claim(String role) throws SetupException {
    String token = UUID.randomUUID().toString();
    try {
      // NX, so that a refused claim does not extend the expiry of the existing one.
      List<Reply> replies =
          exchange(
              writeSession,
              on(claimsKey, "HSETNX", role, token),
              on(claimsKey, "HGET", role),
              on(claimsKey, "EXPIRE", KEY_TTL.toSeconds(), "NX"));
      replies.forEach(Reply::check);
      return replies.get(1).text().equals(token);
    } catch (RedisFailure e) {
      throw new SetupException(
          "the shards cannot coordinate through " + displayUrl + ": " + e.getMessage(), e);
    }
  }

  /** Returns the Redis URL without its password, for messages. */
  String displayUrl() {
    return displayUrl;
  }

  /** Returns Redis's clock minus {@link System#nanoTime}, from the fastest of a few round trips. */
  long clockOffsetNanos() {
    long quickestNanos = Long.MAX_VALUE;
    long offsetNanos = 0;
    for (int i = 0; i < CLOCK_READINGS; i++) {
      long beforeNanos = System.nanoTime();
      Reply time = exchange(writeSession, Command.on(commandsKey, "TIME")).get(0);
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

  /** Appends a command. Commands are numbered from 1, and only one thread may send them. */
  void sendCommand(CoordinatorCommand command) throws IOException {
    Reply added =
        exchange(
                writeSession,
                on(
                    commandsKey,
                    "XADD",
                    lastCommandNumber.incrementAndGet() + "-0",
                    "order",
                    ResultJson.MAPPER.writeValueAsBytes(command)),
                expire(commandsKey, KEY_TTL))
            .get(0);
    if (!added.isError("ERR The ID specified in XADD is equal or smaller")) {
      added.check();
    }
  }

  /** Returns the commands after the given number. Blocks briefly if there are none yet. */
  List<CoordinatorCommand> commandsAfter(long number) throws IOException {
    Command read =
        Command.on(
            commandsKey,
            "XREAD",
            "COUNT",
            MAX_COMMANDS_PER_READ,
            "BLOCK",
            BLOCK.toMillis(),
            "STREAMS",
            commandsKey,
            number + "-0");
    List<CoordinatorCommand> found = new ArrayList<>();
    for (Reply stream : exchange(readSession, read).get(0).list()) {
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

  void putStatus(int shard, ShardStatus status) throws IOException {
    exchange(
            writeSession,
            on(statusesKey, "HSET", shard, ResultJson.MAPPER.writeValueAsBytes(status)),
            expire(statusesKey, KEY_TTL),
            expire(claimsKey, KEY_TTL))
        .forEach(Reply::check);
  }

  /** Returns the latest status of each shard that has reported, by index. */
  Map<Integer, ShardStatus> statuses() throws IOException {
    List<Reply> pairs = exchange(readSession, on(statusesKey, "HGETALL")).get(0).list();
    Map<Integer, ShardStatus> all = new HashMap<>();
    for (int i = 0; i < pairs.size(); i += 2) {
      all.put(
          Integer.valueOf(pairs.get(i).text()),
          ResultJson.MAPPER.readValue(pairs.get(i + 1).bytes(), ShardStatus.class));
    }
    return all;
  }

  /** Stores a shard's result in chunks, so that no command blocks Redis or a session for long. */
  void putResult(int shard, byte[] result) {
    for (int from = 0; from <= result.length; from += CHUNK_BYTES) {
      byte[] chunk = Arrays.copyOfRange(result, from, Math.min(result.length, from + CHUNK_BYTES));
      exchange(
              writeSession,
              on(resultsKey, "HSET", shard + ":" + from, chunk),
              expire(resultsKey, RESULTS_TTL))
          .forEach(Reply::check);
    }
  }

  byte[] getResult(int shard) throws IOException {
    ByteArrayOutputStream result = new ByteArrayOutputStream();
    while (true) {
      Reply chunk =
          exchange(readSession, on(resultsKey, "HGET", shard + ":" + result.size())).get(0);
      if (chunk.isNil()) {
        throw new IOException("the result is no longer in Redis");
      }
      result.writeBytes(chunk.bytes());
      if (chunk.bytes().length < CHUNK_BYTES) {
        return result.toByteArray();
      }
    }
  }

  /** Deletes the keys. It does not retry, since they expire anyway. */
  void deleteKeys() {
    synchronized (writeSession) {
      var unused = writeSession.call(on(commandsKey, "DEL", statusesKey, claimsKey, resultsKey));
    }
  }

  @Override
  public void close() {
    writeSession.close();
    readSession.close();
    redis.close();
  }

  private static List<Reply> exchange(RoutingSession session, Command... commands) {
    long deadline = System.nanoTime() + PEER_TIMEOUT.toNanos();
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
