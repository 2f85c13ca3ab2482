package dev.fanoutbench.loadgen.shard;

import dev.fanoutbench.loadgen.client.LoadContext;
import java.util.Map;
import java.util.Objects;

/**
 * What a shard needs to compute the same schedule and shard assignment as the coordinator.
 *
 * @param settings the variant's settings, in the form of a scenario file
 * @param roomSuffix the suffix of every room's name
 * @param marker the run's number in each message's marker
 * @param traced the number of clients that record all their frames
 * @param fingerprint the hash of the schedule and assignment that the shard must arrive at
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
        context.schedule().fingerprint(),
        context.subscriptions().fingerprint(),
        context.slice().assignment().fingerprint());
  }
}
