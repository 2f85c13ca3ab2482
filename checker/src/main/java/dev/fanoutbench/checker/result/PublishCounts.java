package dev.fanoutbench.checker.result;

/**
 * What became of the publishes.
 *
 * @param unknownUnseen got no answer and reached no client, and so are owed to nobody
 * @param lostByRedis acknowledged, and then gone from their stream for another reason than trimming
 * @param longestOutageMs the longest that a publisher got nothing acknowledged, even in one room
 */
public record PublishCounts(
    long acknowledged,
    long failed,
    long unknown,
    long unknownUnseen,
    long lostByRedis,
    double longestOutageMs) {

  /** All that the schedule made due. */
  public long offered() {
    return acknowledged + failed + unknown;
  }

  /** Those that are owed to nobody, and so cannot be lost. */
  public long notAccepted() {
    return failed + unknownUnseen;
  }
}
