package dev.fanoutbench.loadgen.client;

import dev.fanoutbench.checker.history.OrderGraph;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** The subscribers of this process. Thread-safe. */
public interface ClientPool<C extends RecordedClient> extends ClientControl, AutoCloseable {
  /** Maps each client that meets a condition to a value, on the client's own thread. */
  <T> List<T> collect(Predicate<? super C> condition, Function<? super C, T> mapper);

  default List<Integer> numbersOf(Predicate<? super C> condition) {
    return collect(condition, RecordedClient::number);
  }

  /** Read this only after {@link #disconnectAll}. */
  OrderGraph orderGraph();

  /** Throws a {@link ClientProgramException} if whatever holds the clients has failed. */
  default void check() {}

  /** Returns lines to add to the message of a failed set-up. */
  default String setUpDetails() {
    return "";
  }

  void endSetUp();

  /** Notes that the last scheduled message has been published. */
  default void endPublishing() {}

  /** Ends a run that has gone through all its phases. Like {@link #check}, it may throw. */
  default void finish() throws InterruptedException {
    disconnectAll();
  }

  /** Disconnects all clients, and flushes their latencies. */
  void disconnectAll();

  @Override
  void close();
}
