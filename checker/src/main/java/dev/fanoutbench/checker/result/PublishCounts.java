package dev.fanoutbench.checker.result;

/**
 * The publishes of a run, counted by outcome.
 *
 * @param unknownUnseen those that got no reply and reached no client, and so are owed to nobody
 * @param lostByRedis those that were acknowledged and then left their stream other than by trimming
 * @param longestOutageMs the longest time in which a publisher got nothing acknowledged, even if
 *     only in one room
 */
public record PublishCounts(
    long acknowledged,
    long failed,
    long unknown,
    long unknownUnseen,
    long lostByRedis,
    double longestOutageMs) {

  /** Returns the number of scheduled publishes. */
  public long offered() {
    return acknowledged + failed + unknown;
  }

  /** Returns the number of publishes that failed, or that got no reply and reached no client. */
  public long notAccepted() {
    return failed + unknownUnseen;
  }
}
