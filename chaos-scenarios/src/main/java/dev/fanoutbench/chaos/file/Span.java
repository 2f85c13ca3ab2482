package dev.fanoutbench.chaos.file;

import java.time.Duration;

/**
 * A length of time: fixed, as in {@code 2s}, or a share of the run's duration, as in {@code 25%}.
 */
public record Span(Duration fixed, double share) {
  public static final Span ZERO = new Span(Duration.ZERO, 0);

  private static final Form<Duration> FIXED = Forms.duration(Duration.ZERO, Duration.ofDays(1));
  private static final Form<Double> SHARE = Forms.percent(1);

  public static final Form<Span> FORM =
      new Form<>(
          item ->
              item.text().endsWith("%")
                  ? new Span(Duration.ZERO, SHARE.read().apply(item))
                  : new Span(FIXED.read().apply(item), 0),
          span ->
              span.share > 0 ? SHARE.write().apply(span.share) : FIXED.write().apply(span.fixed),
          Forms.zeroOr(Forms.TIME + "|" + Forms.PERCENT),
          false);

  public Duration of(Duration whole) {
    return fixed.plusMillis(Math.round(share * whole.toMillis()));
  }
}
