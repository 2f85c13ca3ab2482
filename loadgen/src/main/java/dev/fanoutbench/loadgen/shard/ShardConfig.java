package dev.fanoutbench.loadgen.shard;

import dev.fanoutbench.loadgen.client.LoadContext;
import java.util.Map;
import java.util.Objects;

/**
 * What a shard needs to make the same schedule and deal as the coordinator.
 *
 * @param settings those of the variant, in the form of a scenario file
 * @param roomSuffix ends the name of every room
 * @param marker the run's number in each message
 * @param traced so many clients save all that they send and receive
 * @param fingerprint of the schedule and the deal that must come of it
 */
public record ShardConfig(
    Map<String, Object> settings,
    long seed,
    String roomSuffix,
    int marker,
    int traced,
    int fingerprint) {
  public static int fingerprintOf(LoadContext context) {
    return Objects.hash(
        context.schedule().fingerprint(), context.slice().assignment().fingerprint());
  }
}
