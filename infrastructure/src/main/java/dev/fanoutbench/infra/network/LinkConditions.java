package dev.fanoutbench.infra.network;

import java.time.Duration;

/**
 * What a link does to its traffic.
 *
 * @param blackHole nothing passes, not even a close; what was sent arrives once this ends
 * @param delay added in each direction
 * @param bytesPerSecond per connection and direction; 0 for no cap
 * @param losingReplies requests pass, and the first reply to each connection resets it instead
 */
public record LinkConditions(
    boolean blackHole, Duration delay, long bytesPerSecond, boolean losingReplies) {
  public static final LinkConditions CLEAR = new LinkConditions(false, Duration.ZERO, 0, false);

  public LinkConditions withBlackHole(boolean on) {
    return new LinkConditions(on, delay, bytesPerSecond, losingReplies);
  }

  public LinkConditions withDelay(Duration each) {
    return new LinkConditions(blackHole, each, bytesPerSecond, losingReplies);
  }

  public LinkConditions withBandwidth(long cap) {
    return new LinkConditions(blackHole, delay, cap, losingReplies);
  }

  public LinkConditions withLosingReplies(boolean on) {
    return new LinkConditions(blackHole, delay, bytesPerSecond, on);
  }
}
