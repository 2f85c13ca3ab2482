package dev.fanoutbench.loadgen.shard;

import dev.fanoutbench.loadgen.client.ProbeRequest;
import org.jspecify.annotations.Nullable;

/**
 * The status that a shard reports ten times a second.
 *
 * @param plan the shard's {@link ShardGroup#identity}. Every version of the program sends this key,
 *     and if it differs, the other keys may be missing.
 * @param beat a value that changes with each heartbeat
 * @param wanted the probes that the shard's clients are waiting for
 */
record ShardStatus(
    String plan,
    long beat,
    Phase phase,
    double cpuMs,
    @Nullable ProbeRequest wanted,
    Shard.@Nullable Failure failure) {
  /** The last phase that a shard has finished. */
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
