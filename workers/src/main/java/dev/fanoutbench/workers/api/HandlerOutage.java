package dev.fanoutbench.workers.api;

import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.workers.database.SqlErrors;
import java.sql.SQLException;
import java.util.Optional;

/** An outage that made a handler fail, so that the job is not at fault. */
record HandlerOutage(Problem.Kind kind, Throwable cause) {
  /** Bounds the walk along the causes, which can form a cycle. */
  private static final int MAX_CAUSES = 32;

  /** Returns the outage that a failure or one of its causes indicates. Empty if there is none. */
  static Optional<HandlerOutage> causing(Throwable failure) {
    Throwable cause = failure;
    for (int i = 0; i < MAX_CAUSES && cause != null; i++, cause = cause.getCause()) {
      if (cause instanceof OutageException) {
        return Optional.of(new HandlerOutage(Problem.Kind.OUTAGE, cause));
      }
      if (cause instanceof SQLException sql && SqlErrors.isOutage(sql)) {
        return Optional.of(new HandlerOutage(Problem.Kind.DATABASE, cause));
      }
      // The failure is of the worker's own Redis, or of a Producer that the handler uses.
      if (cause instanceof RedisFailure redis && isOutage(redis)) {
        return Optional.of(new HandlerOutage(Problem.Kind.REDIS, cause));
      }
    }
    return Optional.empty();
  }

  /** Whether a retry cannot repeat an effect, or the handler has asked for a retry. */
  boolean isSafeToRetry(Throwable failure) {
    return failure instanceof RedisDedupingHandler.NotMarkedException
        || cause instanceof EffectAttempt.NotBegunException
        || cause instanceof OutageException;
  }

  private static boolean isOutage(RedisFailure failure) {
    return !failure.is("ERR") && !failure.is("WRONGTYPE") && !failure.is("NOPERM");
  }
}
