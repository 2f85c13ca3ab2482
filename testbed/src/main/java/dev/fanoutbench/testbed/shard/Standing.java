package dev.fanoutbench.testbed.shard;

import dev.fanoutbench.testbed.load.ProbeRequest;
import org.jspecify.annotations.Nullable;

/**
 * What a shard says of itself, ten times a second.
 *
 * @param plan as in {@link Troupe#identity}
 * @param beat changes each time
 * @param wanted the probes that its clients wait for
 */
record Standing(
    String plan,
    long beat,
    Stage stage,
    double cpuMs,
    @Nullable ProbeRequest wanted,
    Shard.@Nullable Failure failure) {
  /** The last step that a shard has finished. */
  enum Stage {
    PRESENT,
    JOINED,
    PROBED,
    DRIVEN,
    SETTLED,
    DRAINED,
    HANDED_IN
  }

  boolean isFinal() {
    return stage == Stage.HANDED_IN || failure != null;
  }
}
