package dev.fanoutbench.loadgen.publish;

import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.PublishOutcome;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Sends messages to the system under test, for each publisher of the schedule. Thread-safe. */
public interface Publishers extends AutoCloseable {
  /** Publishes a message without blocking. {@code onOutcome} is called once, on any thread. */
  void publish(int publisher, int room, String text, Consumer<PublishOutcome> onOutcome);

  /** Returns the cause of the most recent failed publish, if it is known. */
  default Optional<String> lastFailure() {
    return Optional.empty();
  }

  /** Returns the closes and refusals so far: one list per publisher and room that had any. */
  default List<List<ConnectionFailure>> connectionFailures() {
    return List.of();
  }

  /** Whether acks are matched to publishes by order alone, so a missing one shifts all the rest. */
  default boolean matchesAcksByOrder() {
    return false;
  }

  /** Returns the largest fraction of its time that any publisher is blocked waiting for replies. */
  default double busyShare() {
    return 0;
  }

  @Override
  default void close() {}
}
