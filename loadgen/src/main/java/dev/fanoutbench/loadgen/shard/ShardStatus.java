package dev.fanoutbench.loadgen.shard;

import dev.fanoutbench.loadgen.client.ProbeRequest;
import org.jspecify.annotations.Nullable;

/**
 * What a shard says of itself, ten times a second.
 *
 * @param plan as in {@link ShardGroup#identity}
 * @param beat changes each time
 * @param wanted the probes that its clients wait for
 */
record ShardStatus(
    String plan,
    long beat,
    Phase phase,
    double cpuMs,
    @Nullable ProbeRequest wanted,
    Shard.@Nullable Failure failure) {
  /** The last step that a shard has finished. */
  enum Phase {
    PRESENT,
    JOINED,
    PROBED,
    DRIVEN,
    SETTLED,
    DRAINED,
    HANDED_IN
  }

  boolean isFinal() {
    return phase == Phase.HANDED_IN || failure != null;
  }
}
