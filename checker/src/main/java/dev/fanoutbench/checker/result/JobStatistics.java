package dev.fanoutbench.checker.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a result that only a run of jobs has. In the rest of that result, an entity stands
 * for a client, every effect after a job's first counts as duplicated, and a job that is not lost
 * counts as received.
 *
 * @param fewestAttempts the fewest attempts at any one poison job; null if the handler met none
 */
public record JobStatistics(
    Fates fates,
    @Nullable Integer fewestAttempts,
    @Nullable Integer mostAttempts,
    Streams streams) {
  /** The number of owed jobs with each fate. Every owed job has exactly one. */
  public record Fates(
      long doneOnce, long doneMoreThanOnce, long deadLettered, long stillPending, long lost) {}

  /**
   * What {@code inspect} found in the streams.
   *
   * @param pendingEntries the number of entries pending at the end, whether done or not
   * @param growthBytes the growth in memory from the end of warm-up to the end of the run
   * @param alarms the kinds of alarm raised at any time
   */
  public record Streams(long pendingEntries, long growthBytes, List<String> alarms) {}
}
