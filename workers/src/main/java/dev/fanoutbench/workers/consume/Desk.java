package dev.fanoutbench.workers.consume;

import dev.fanoutbench.workers.stream.Entry;
import java.util.Optional;
import java.util.function.Supplier;

/** Where jobs are done, and where all that goes wrong is told. Thread-safe. */
public interface Desk {
  /** Runs the action while no other lane does a job, so that a crash is one job's doing. */
  <T> T alone(Supplier<T> action);

  /** Does a job, and returns the error if it fails. */
  Optional<String> handle(String stream, Entry entry, int deliveries);

  void deadLettered(String stream, String id, String error);

  /** An entry was trimmed while it was pending. */
  void trimmed(String stream, String id);

  /** A message came while too many others waited, or the worker was stopping. */
  void dropped(String channel);

  void groupRecreated(String stream, String position);

  void redisFailed(String stream, String reason);
}
