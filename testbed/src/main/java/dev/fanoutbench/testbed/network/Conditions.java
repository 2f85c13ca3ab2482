package dev.fanoutbench.testbed.network;

import java.time.Duration;

/**
 * What a link does to its traffic.
 *
 * @param blackHole nothing passes, not even a close; what was sent arrives once this ends
 * @param delay added in each direction
 * @param bytesPerSecond per connection and direction; 0 for no cap
 * @param losingReplies requests pass, and the first reply to each connection resets it instead
 */
public record Conditions(
    boolean blackHole, Duration delay, long bytesPerSecond, boolean losingReplies) {
  public static final Conditions CLEAR = new Conditions(false, Duration.ZERO, 0, false);

  public Conditions withBlackHole(boolean on) {
    return new Conditions(on, delay, bytesPerSecond, losingReplies);
  }

  public Conditions withDelay(Duration each) {
    return new Conditions(blackHole, each, bytesPerSecond, losingReplies);
  }

  public Conditions withBandwidth(long cap) {
    return new Conditions(blackHole, delay, cap, losingReplies);
  }

  public Conditions withLosingReplies(boolean on) {
    return new Conditions(blackHole, delay, bytesPerSecond, on);
  }
}
