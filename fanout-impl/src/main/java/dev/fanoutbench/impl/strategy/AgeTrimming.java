package dev.fanoutbench.impl.strategy;

import java.util.Set;
import java.util.List;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.HashSet;
import dev.fanoutbench.redis.Command;
import java.util.regex.Pattern;
import java.util.Collections;


/**
 * Trims streams by age, but keeps the newest of the entries that are too old. In a quiet room, that
 * entry is the cursor of every client that left within the age, and without it they would get a
 * gap although they missed nothing.
 *
 * <p>This takes a script, which runs at most once for a stream in each period. Where scripts are
 * not allowed, each XADD trims by itself, and keeps no such entry.
 */
final class AgeTrimming implements Trimming {
  private static final Duration MAX_PERIOD = Duration.ofSeconds(1);
  private static final int MIN_PERIODS_PER_AGE = 10;

  /** The most entries that one trim removes, which keeps it from blocking Redis for long. */
  private static final int LIMIT = 1_000_000;

  private static final String SCRIPT =
      """
      local kept = redis.call('XREVRANGE', KEYS[1], ARGV[1], '-', 'COUNT', 1)[1]
      return kept and redis.call('XTRIM', KEYS[1], 'MINID', '~', kept[1], 'LIMIT', ARGV[2])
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
  public void afterAdd(String key, CommandPipeline pipeline) {
    if (scriptIsForbidden || !isDue(key)) {
      return;
    }
    Threads.then(
        pipeline.submit(Command.on(key, "EVAL", SCRIPT, 1, key, oldestMillis() + "-0", LIMIT)),
        reply -> {
          RedisFailure failure = reply.failure();
          if (failure != null && FORBIDDEN.matcher(failure.reason()).find()) {
            scriptIsForbidden = true;
          }
        });
  }

  private synchronized boolean isDue(String key) {
    if (System.nanoTime() - periodStartNanos >= periodNanos) {
      periodStartNanos = System.nanoTime();
      trimmedInPeriod.clear();
    }
    return trimmedInPeriod.add(key);
  }

  private long oldestMillis() {
    return Math.max(0, System.currentTimeMillis() - age.toMillis());
  }
}
