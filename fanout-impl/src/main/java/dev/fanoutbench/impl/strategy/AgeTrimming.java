package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.RedisFailure;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/**
 * Trims streams by age, and records which entry followed the newest one that it removed. In a quiet
 * room, the removed entry is the cursor of every client that is away, and without that record they
 * would get a gap although they missed nothing.
 *
 * <p>This takes a script, which runs at most once for a stream in each period. Where scripts are
 * not allowed, each XADD trims by itself, and leaves no record.
 */
final class AgeTrimming implements Trimming {
  private static final Duration MAX_PERIOD = Duration.ofSeconds(1);
  private static final int MIN_PERIODS_PER_AGE = 10;

  /** The most entries that one trim removes, which keeps it from blocking Redis for long. */
  private static final int LIMIT = 1_000_000;

  private static final String SCRIPT =
      """
      local old = redis.call('XREVRANGE', KEYS[1], '(' .. ARGV[1], '-', 'COUNT', 1)[1]
      if not old or redis.call('XTRIM', KEYS[1], 'MINID', '~', ARGV[1], 'LIMIT', ARGV[2]) == 0 then return end
      if redis.call('XRANGE', KEYS[1], old[1], old[1])[1] then return end
      local first = redis.call('XRANGE', KEYS[1], '-', '+', 'COUNT', 1)[1]
      if first then redis.pcall('SET', ARGV[3] .. old[1] .. ':' .. first[1], 1, 'PX', ARGV[4]) end
      """;

  /** The errors of a server or user that does not allow the script, or a command in it. */
  private static final Pattern FORBIDDEN =
      Pattern.compile("^NOPERM (?!.*\\bkeys?\\b)|(?i)unknown.* command|(?:can't|to) run");

  private final Duration age;
  private final long periodNanos;
  private final Set<String> trimmedInPeriod = new HashSet<>();
  private long periodStartNanos = System.nanoTime();
  private volatile boolean scriptIsForbidden;

  AgeTrimming(Duration age) {
    this.age = age;
    this.periodNanos =
        Collections.min(List.of(MAX_PERIOD, age.dividedBy(MIN_PERIODS_PER_AGE))).toNanos();
  }

  @Override
  public List<Object> arguments() {
    return scriptIsForbidden ? List.of("MINID", "~", oldestMillis()) : List.of();
  }

  /** A trim that fails for another reason is made up for by the next. */
  @Override
  public <T> CompletableFuture<T> afterAdd(
      String room, CommandPipeline pipeline, CompletableFuture<T> added) {
    if (scriptIsForbidden || !isDue(room)) {
      return added;
    }
    String key = RoomKeys.room(room);
    List<Object> arguments =
        List.of(oldestMillis() + "-0", LIMIT, RoomKeys.trimRecordPrefix(room), age.toMillis());
    return pipeline
        .submit(Command.on(key, "EVAL", SCRIPT, 1, key, arguments))
        .thenCompose(
            reply -> {
              RedisFailure failure = reply.failure();
              if (failure != null && FORBIDDEN.matcher(failure.reason()).find()) {
                scriptIsForbidden = true;
              }
              return added;
            });
  }

  private synchronized boolean isDue(String room) {
    if (System.nanoTime() - periodStartNanos >= periodNanos) {
      periodStartNanos = System.nanoTime();
      trimmedInPeriod.clear();
    }
    return trimmedInPeriod.add(room);
  }

  private long oldestMillis() {
    return Math.max(1, System.currentTimeMillis() - age.toMillis());
  }
}
