package dev.fanoutbench.infra.network;

import java.time.Duration;

/**
 * What a link does to its traffic.
 *
 * @param blackHole whether all traffic is held back, even a close, until the black hole ends
 * @param delay the latency added in each direction
 * @param bytesPerSecond the bandwidth cap per connection and direction; 0 for no cap
 * @param losingReplies whether requests pass, but a reply is dropped and resets its connection
 */
public record LinkConditions(
    boolean blackHole, Duration delay, long bytesPerSecond, boolean losingReplies) {
  public static final LinkConditions CLEAR = new LinkConditions(false, Duration.ZERO, 0, false);

  public LinkConditions withBlackHole(boolean on) {
    return new LinkConditions(on, delay, bytesPerSecond, losingReplies);
  }

  public LinkConditions withDelay(Duration oneWay) {
    return new LinkConditions(blackHole, oneWay, bytesPerSecond, losingReplies);
  }

  public LinkConditions withBandwidth(long cap) {
    return new LinkConditions(blackHole, delay, cap, losingReplies);
  }

  public LinkConditions withLosingReplies(boolean on) {
    return new LinkConditions(blackHole, delay, bytesPerSecond, on);
  }
}
