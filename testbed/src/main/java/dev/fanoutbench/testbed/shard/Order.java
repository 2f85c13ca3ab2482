package dev.fanoutbench.testbed.shard;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.fanoutbench.testbed.load.ProbeRequest;
import dev.fanoutbench.testbed.load.RunClock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the conductor tells every shard. None holds a secret of a running target. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(Order.Begin.class), @JsonSubTypes.Type(Order.Proceed.class),
      @JsonSubTypes.Type(Order.Start.class),
  @JsonSubTypes.Type(Order.Close.class), @JsonSubTypes.Type(Order.Pulse.class),
      @JsonSubTypes.Type(Order.Nodes.class),
  @JsonSubTypes.Type(Order.Probe.class), @JsonSubTypes.Type(Order.Disturb.class),
      @JsonSubTypes.Type(Order.Undo.class),
  @JsonSubTypes.Type(Order.CallOff.class)
})
sealed interface Order {
  /** Lets the shards go on, once all have reached a stage. */
  sealed interface Cue extends Order {}

  record Begin(Brief brief, List<Place> nodes) implements Cue {}

  record Proceed() implements Cue {}

  /** The first message is due at this time, by the clock of Redis. */
  record Start(long redisNanos) implements Cue {}

  record Close(long quietNanos) implements Cue {}

  /** Shows that the conductor lives, and what its clock says. */
  record Pulse(long atNanos, RunClock.Faults faults) implements Order {}

  /** Those that clients may call from now on. */
  record Nodes(List<Place> live) implements Order {}

  record Probe(ProbeRequest request) implements Order {}

  /** The clients, as the bytes of a bit set, read at this rate or, without one, hang up. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Disturb(int number, byte[] clients, @Nullable Long bytesPerSecond) implements Order {}

  record Undo(int number) implements Order {}

  record CallOff() implements Order {}
}
