package dev.fanoutbench.testbed.load;

import dev.fanoutbench.testbed.SetupException;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * A load whose opening and draining come in steps, so that shards can wait for each other between
 * them. Each {@code sender} sees to it that the probes are sent, by whichever shard has the room.
 */
public interface StepwiseLoad {
  Clients clients();

  void awaitJoining() throws SetupException, InterruptedException;

  void awaitOpeningProbes(Consumer<ProbeRequest> sender)
      throws SetupException, InterruptedException;

  /** Probes those of the rooms whose first publisher it has. Thread-safe. */
  void send(ProbeRequest request);

  void drive() throws InterruptedException;

  /** Waits for the last answers to publishes, and for the clients that are away. */
  void settle() throws InterruptedException;

  void awaitClosingProbes(Duration quiet, Consumer<ProbeRequest> sender)
      throws InterruptedException;

  Load.Logs dismiss() throws IOException;
}
