package dev.fanoutbench.loadgen.shard;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.fanoutbench.loadgen.client.ProbeRequest;
import dev.fanoutbench.loadgen.target.EndpointSpec;
import dev.fanoutbench.testbed.run.RunClock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the coordinator tells every shard. None holds a secret of a running target. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(CoordinatorCommand.Begin.class),
      @JsonSubTypes.Type(CoordinatorCommand.Proceed.class),
      @JsonSubTypes.Type(CoordinatorCommand.Start.class),
  @JsonSubTypes.Type(CoordinatorCommand.Drain.class),
      @JsonSubTypes.Type(CoordinatorCommand.ClockSync.class),
      @JsonSubTypes.Type(CoordinatorCommand.Nodes.class),
  @JsonSubTypes.Type(CoordinatorCommand.Probe.class),
      @JsonSubTypes.Type(CoordinatorCommand.Disturb.class),
      @JsonSubTypes.Type(CoordinatorCommand.Undo.class),
  @JsonSubTypes.Type(CoordinatorCommand.Abort.class)
})
sealed interface CoordinatorCommand {
  /** Lets the shards go on, once all have reached a stage. */
  sealed interface Barrier extends CoordinatorCommand {}

  record Begin(ShardConfig config, List<EndpointSpec> nodes) implements Barrier {}

  record Proceed() implements Barrier {}

  /** The first message is due at this time, by the clock of Redis. */
  record Start(long redisNanos) implements Barrier {}

  record Drain(long quietNanos) implements Barrier {}

  /** Shows that the coordinator lives, and what its clock says. */
  record ClockSync(long atNanos, RunClock.Faults faults) implements CoordinatorCommand {}

  /** Those that clients may call from now on. */
  record Nodes(List<EndpointSpec> live) implements CoordinatorCommand {}

  record Probe(ProbeRequest request) implements CoordinatorCommand {}

  /** The clients, as the bytes of a bit set, read at this rate or, without one, hang up. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Disturb(int number, byte[] clients, @Nullable Long bytesPerSecond)
      implements CoordinatorCommand {}

  record Undo(int number) implements CoordinatorCommand {}

  record Abort() implements CoordinatorCommand {}
}
