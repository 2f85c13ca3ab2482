package dev.fanoutbench.loadgen.shard;

import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.Collection;

/**
 * What the shards of one run and their coordinator must have in common to find each other.
 *
 * @param redisUrl the Redis through which they coordinate; it may hold a password
 * @param plan a value that tells apart shards that were started for different runs
 * @param arrivalTimeout how long shards and coordinator wait for each other to appear
 */
public record ShardGroup(
    String redisUrl, String name, int count, String plan, Duration arrivalTimeout) {
  private static final int MAX_SHARDS = 256;

  /** The version of the messages between shards and coordinator. Raise it when they change. */
  private static final int PROTOCOL_VERSION = 3;

  public ShardGroup {
    checkCount(count);
  }

  public static void checkCount(int count) {
    if (count < 1 || count > MAX_SHARDS) {
      throw new IllegalArgumentException("a run has 1 to " + MAX_SHARDS + " shards");
    }
  }

  String identity() {
    return PROTOCOL_VERSION + "/" + count + "/" + plan;
  }

  static String nameInUseMessage(String what) {
    return what
        + " already, or was less than "
        + Units.format(ControlChannel.KEY_TTL)
        + " ago; wait, or use another --name";
  }

  /** Formats shard numbers, as in "shard 2" or "shards 0, 1 and 2". */
  static String formatShards(Collection<Integer> shards) {
    return (shards.size() == 1 ? "shard " : "shards ")
        + Phrases.join(shards.stream().sorted().map(String::valueOf).toList(), "and");
  }

  @Override
  public String toString() {
    return name;
  }
}
