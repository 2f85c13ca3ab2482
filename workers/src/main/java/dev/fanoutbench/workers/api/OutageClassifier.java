package dev.fanoutbench.workers.api;

import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.workers.database.SqlErrors;
import java.sql.SQLException;
import java.util.Optional;

/** A handler's failure that is not the fault of its job. */
record OutageClassifier(Problem.Kind kind, Throwable cause) {
  /** Causes can form a cycle. */
  private static final int MAX_CAUSES = 32;

  /** The outage that a failure or one of its causes tells of. */
  static Optional<OutageClassifier> behind(Throwable failure) {
    Throwable cause = failure;
    for (int i = 0; i < MAX_CAUSES && cause != null; i++, cause = cause.getCause()) {
      if (cause instanceof OutageException) {
        return Optional.of(new OutageClassifier(Problem.Kind.OUTAGE, cause));
      }
      if (cause instanceof SQLException sql && SqlErrors.isOutage(sql)) {
        return Optional.of(new OutageClassifier(Problem.Kind.DATABASE, cause));
      }
      // This is the worker's own Redis, or that of a Producer which the handler uses.
      if (cause instanceof RedisFailure redis && isOutage(redis)) {
        return Optional.of(new OutageClassifier(Problem.Kind.REDIS, cause));
      }
    }
    return Optional.empty();
  }

  /** Whether another try cannot repeat an effect, or the handler has asked for one. */
  boolean isSafeToRetry(Throwable failure) {
    return failure instanceof MarkingHandler.NotMarkedException
        || cause instanceof EffectAttempt.NotBegunException
        || cause instanceof OutageException;
  }

  private static boolean isOutage(RedisFailure failure) {
    return !failure.is("ERR") && !failure.is("WRONGTYPE") && !failure.is("NOPERM");
  }
}
