package dev.fanoutbench.workers.api;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.workers.database.TextDigest;
import dev.fanoutbench.workers.stream.StreamKeys;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Deduplicates jobs by a <i>mark</i>, a Redis key that SET NX creates before the effect runs. A job
 * that already has a mark is skipped. Handles one job at a time.
 */
final class RedisDedupingHandler implements Handler {
  private static final String UNMARK =
      "if redis.pcall('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end";

  /** The value of every mark that version 0.1.0 set. */
  private static final long OLD_VALUE = 1;

  /** A mark's key and value. The value is random, so a worker removes only its own marks. */
  private record Mark(String name, long value) {}

  /** Redis failed before the effect began. */
  static final class NotMarkedException extends RuntimeException {
    NotMarkedException(RedisFailure cause) {
      super(cause.reason(), cause);
    }
  }

  private final RoutingSession session;
  private final Duration lifetime;
  private final Handler effect;

  /** A mark that may exist in Redis although its effect has not happened, or null. */
  private @Nullable Mark tentativeMark;

  RedisDedupingHandler(RoutingSession session, Duration lifetime, Handler effect) {
    this.session = session;
    this.lifetime = lifetime;
    this.effect = effect;
  }

  @Override
  public void handle(Job job) throws Exception {
    boolean marked;
    try {
      marked = mark(job);
    } catch (RedisFailure failure) {
      throw new NotMarkedException(failure);
    }
    if (marked) {
      apply(job);
    }
    tentativeMark = null;
  }

  /** Sets the job's mark. Returns false if the job already has one. */
  private boolean mark(Job job) {
    removeTentativeMark();
    String name = StreamKeys.mark(job.stream(), job.group(), job.key());
    if (isAmbiguous(job)) {
      Reply old = session.call(Command.on(name, "GET", name));
      if (!old.isNil() && old.text().equals(Long.toString(OLD_VALUE))) {
        return false;
      }
      name = job.stream() + ":done#" + TextDigest.of(job.stream(), job.group(), job.keyBytes());
    }
    long value = ThreadLocalRandom.current().nextLong(OLD_VALUE + 1, Long.MAX_VALUE);
    tentativeMark = new Mark(name, value);
    Command set = Command.on(name, "SET", name, value, "NX", "EX", lifetime.toSeconds());
    return !session.call(set).isNil();
  }

  private void apply(Job job) throws Exception {
    try {
      effect.handle(job);
    } catch (Exception | Error failure) {
      try {
        removeTentativeMark();
      } catch (RedisFailure outage) {
        // An outage keeps the job with this worker, which alone knows that the mark is false.
        throw new OutageException(
            "cannot remove the mark of a job that threw " + failure + ": " + outage.reason());
      }
      throw failure;
    }
  }

  private void removeTentativeMark() {
    Mark mark = tentativeMark;
    if (mark != null) {
      session.call(Command.on(mark.name, "EVAL", UNMARK, 1, mark.name, mark.value)).check();
      tentativeMark = null;
    }
  }

  /** Whether another stream, group or key could give a mark of the same name. */
  private static boolean isAmbiguous(Job job) {
    return job.group().contains(":")
        || job.stream().contains(":done")
        || job.key().contains("\uFFFD");
  }
}
