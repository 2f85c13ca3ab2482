package dev.fanoutbench.workers.consume;

import dev.fanoutbench.workers.stream.StreamEntry;
import java.util.function.Supplier;

/** Where jobs are done, and where all that goes wrong is told. Thread-safe. */
public interface JobExecutor {
  /** Runs the action while no other lane does a job, so that a crash is one job's doing. */
  <T> T alone(Supplier<T> action);

  /** Does a job. It waits for an outage to end, unless the worker stops or loses the job. */
  HandlerResult handle(String stream, StreamEntry entry, JobDelivery delivery);

  /** Whether the worker has stopped during an outage, so that it postpones every further job. */
  boolean hasGivenUp();

  void deadLettered(String stream, String id, String error);

  /** An entry was trimmed while it was pending. */
  void trimmed(String stream, String id);

  /** A job that Redis does not keep was given up: too many waited, or the worker was stopping. */
  void dropped(String channel);

  void groupRecreated(String stream, String position);

  void redisFailed(String stream, String reason);
}
