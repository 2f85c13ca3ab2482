package dev.fanoutbench.chaos.config;

import java.time.Duration;

/**
 * A length of time: fixed, as in {@code 2s}, or a share of the run's duration, as in {@code 25%}.
 */
public record RelativeDuration(Duration fixed, double share) {

  private static final ValueType<Duration> FIXED =
      ValueTypes.duration(Duration.ZERO, Duration.ofDays(1));
  private static final ValueType<Double> SHARE = ValueTypes.percent(1);

  public static final ValueType<RelativeDuration> TYPE =
      new ValueType<>(
          node ->
              node.text().endsWith("%")
                  ? new RelativeDuration(Duration.ZERO, SHARE.read().apply(node))
                  : new RelativeDuration(FIXED.read().apply(node), 0),
          length ->
              length.share > 0
                  ? SHARE.write().apply(length.share)
                  : FIXED.write().apply(length.fixed),
          ValueTypes.zeroOr(ValueTypes.TIME + "|" + ValueTypes.PERCENT),
          false);

  public Duration resolve(Duration runDuration) {
    return fixed.plusMillis(Math.round(share * runDuration.toMillis()));
  }
}
