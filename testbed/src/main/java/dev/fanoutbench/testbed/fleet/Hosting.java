package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.testbed.process.Child;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The software under test, and where its nodes run. Thread-safe. */
public interface Hosting extends AutoCloseable {
  /** Sets the place of a node up. Nothing runs there until it is launched. */
  Host host(int number) throws IOException, InterruptedException;

  /** Every process that was started for a node, alive or not. */
  List<Child> processes();

  /** For how long any node may hold back a message of a room, and still deliver it. */
  Duration longestSilence(String room);

  /** Whether clients stop calling when no node is up. */
  default boolean knowsOutages() {
    return true;
  }

  /** The key of the stream that all of a room's messages go into. */
  Optional<String> streamOf(String room);

  default boolean usesGroup(String room) {
    return false;
  }

  @Override
  void close();
}
