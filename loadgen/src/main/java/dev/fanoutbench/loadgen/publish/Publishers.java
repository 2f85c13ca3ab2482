package dev.fanoutbench.loadgen.publish;

import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.PublishOutcome;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The ways into the system under test, one for each publisher of the schedule. Thread-safe. */
public interface Publishers extends AutoCloseable {
  /** Never blocks. The outcome is told once, on any thread. */
  void publish(int publisher, int room, String text, Consumer<PublishOutcome> onOutcome);

  /** Why the last publish that was not acknowledged went wrong. */
  default Optional<String> lastFailure() {
    return Optional.empty();
  }

  /** The closes and refusals so far, for each publisher's connection to a room that had some. */
  default List<List<ConnectionFailure>> connectionFailures() {
    return List.of();
  }

  /** Whether answers go by their order alone, so that a missing one shifts all after it. */
  default boolean guessesWhichIsAnswered() {
    return false;
  }

  /** The highest share of its time that one of them needs, where it has to wait for answers. */
  default double busyShare() {
    return 0;
  }

  @Override
  default void close() {}
}
