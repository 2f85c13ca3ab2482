package dev.fanoutbench.checker.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run of jobs adds to a run's result. There, an entity stands for a client, every effect
 * after a job's first counts as duplicated, and a job that is not lost counts as received.
 *
 * @param fewestAttempts that the handler made at any poison job; none if it met none
 */
public record JobStatistics(
    Fates fates,
    @Nullable Integer fewestAttempts,
    @Nullable Integer mostAttempts,
    Streams streams) {
  /** Each owed job has one of these. */
  public record Fates(
      long doneOnce, long doneMoreThanOnce, long deadLettered, long stillPending, long lost) {}

  /**
   * What {@code inspect} saw of the streams.
   *
   * @param pendingEntries at the end, done or not
   * @param growthBytes from the end of warm-up to the end of the run
   * @param alarms the kinds that it raised at any time
   */
  public record Streams(long pendingEntries, long growthBytes, List<String> alarms) {}
}
