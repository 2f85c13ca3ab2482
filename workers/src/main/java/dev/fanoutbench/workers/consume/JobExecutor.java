package dev.fanoutbench.workers.consume;

import dev.fanoutbench.workers.stream.StreamEntry;
import java.util.function.Supplier;

/** Runs jobs for a worker's consumers, and receives their problem reports. Thread-safe. */
public interface JobExecutor {
  /** Runs the action while no other consumer runs a job, so that a crash has only one suspect. */
  <T> T runExclusively(Supplier<T> action);

  /** Runs a job, and retries it through an outage unless the worker stops or loses the job. */
  HandlerResult handle(String stream, StreamEntry entry, JobDelivery delivery);

  /** Whether the worker has stopped during an outage, so that it postpones every further job. */
  boolean hasGivenUp();

  void deadLettered(String stream, String id, String error);

  /** Reports that an entry was trimmed while it was pending. */
  void trimmed(String stream, String id);

  /** Reports that a job with no copy in Redis was dropped, by a full buffer or at shutdown. */
  void dropped(String channel);

  void groupRecreated(String stream, String position);

  void redisFailed(String stream, String reason);
}
