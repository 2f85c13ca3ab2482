package dev.fanoutbench.loadgen.shard;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.fanoutbench.loadgen.client.Flakiness;
import dev.fanoutbench.loadgen.client.ProbeRequest;
import dev.fanoutbench.loadgen.target.EndpointSpec;
import dev.fanoutbench.testbed.run.RunClock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A command from the coordinator to every shard. Commands hold no secret of a running target. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(CoordinatorCommand.Begin.class),
      @JsonSubTypes.Type(CoordinatorCommand.Proceed.class),
      @JsonSubTypes.Type(CoordinatorCommand.Start.class),
  @JsonSubTypes.Type(CoordinatorCommand.Drain.class),
      @JsonSubTypes.Type(CoordinatorCommand.ClockSync.class),
      @JsonSubTypes.Type(CoordinatorCommand.LiveNodes.class),
  @JsonSubTypes.Type(CoordinatorCommand.Probe.class),
      @JsonSubTypes.Type(CoordinatorCommand.DisturbClients.class),
      @JsonSubTypes.Type(CoordinatorCommand.UndoDisturbance.class),
  @JsonSubTypes.Type(CoordinatorCommand.Abort.class)
})
sealed interface CoordinatorCommand {
  /** Releases the shards into the next phase, once all have finished the current one. */
  sealed interface Barrier extends CoordinatorCommand {}

  record Begin(ShardConfig config, List<EndpointSpec> nodes) implements Barrier {}

  record Proceed() implements Barrier {}

  /** Starts the run. The first message is due at {@code redisNanos}, by Redis's clock. */
  record Start(long redisNanos) implements Barrier {}

  record Drain(long quietNanos) implements Barrier {}

  /** The coordinator's heartbeat, with its run time and its counts of faults. */
  record ClockSync(long atNanos, RunClock.Faults faults) implements CoordinatorCommand {}

  /** The nodes that clients may connect to from now on. */
  record LiveNodes(List<EndpointSpec> live) implements CoordinatorCommand {}

  record Probe(ProbeRequest request) implements CoordinatorCommand {}

  /**
   * Throttles the clients in a bit set to a read rate, makes them flaky, or else disconnects them.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record DisturbClients(
      int number, byte[] clients, @Nullable Long bytesPerSecond, @Nullable Flakiness flakiness)
      implements CoordinatorCommand {}

  record UndoDisturbance(int number) implements CoordinatorCommand {}

  record Abort() implements CoordinatorCommand {}
}
