package dev.fanoutbench.loadgen.shard;

import dev.fanoutbench.loadgen.client.ProbeRequest;
import org.jspecify.annotations.Nullable;

/**
 * The status that a shard reports ten times a second.
 *
 * @param plan the shard's {@link ShardGroup#identity}. Every version of the program sends this key,
 *     and if it differs, the other keys may be missing.
 * @param heartbeat a value that changes with each heartbeat
 * @param probeRequest the probes that the shard's clients are waiting for
 */
record ShardStatus(
    String plan,
    long heartbeat,
    Phase phase,
    double cpuMs,
    @Nullable ProbeRequest probeRequest,
    Shard.@Nullable Failure failure) {
  /** The last phase that a shard has finished. */
  enum Phase {
    REGISTERED,
    SUBSCRIBED,
    PROBED,
    PUBLISHED,
    SETTLED,
    DRAINED,
    RESULT_SENT
  }

  boolean isFinal() {
    return phase == Phase.RESULT_SENT || failure != null;
  }
}
