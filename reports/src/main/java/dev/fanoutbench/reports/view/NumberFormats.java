package dev.fanoutbench.reports.view;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.function.DoubleFunction;

/** Formats numbers for people, the same in every locale. */
public final class NumberFormats {
  public static final String NONE = "-";

  private NumberFormats() {}

  public static String count(double value) {
    return String.format(Locale.ROOT, "%,d", Math.round(value));
  }

  /** Formats a value with about three significant digits. */
  public static String decimal(double value) {
    return String.format(Locale.ROOT, value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%,.0f", value);
  }

  /** Rounds a value to some significant digits, and leaves out trailing zeros after the point. */
  public static String significant(double value, int digits) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(digits));
    return rounded.abs().doubleValue() >= 1000
        ? count(rounded.doubleValue())
        : rounded.stripTrailingZeros().toPlainString();
  }

  /** Formats a share as a percentage. Only exactly 0 and 1 are shown as 0% and 100%. */
  public static String percent(double share) {
    if (share == 0 || share == 1) {
      return count(share * 100) + "%";
    }
    return String.format(Locale.ROOT, "%.2f%%", Math.max(0.01, Math.min(99.99, share * 100)));
  }

  /** Formats "min-max", or a single number if both format the same. */
  public static String range(DoubleSummaryStatistics values, DoubleFunction<String> format) {
    if (values.getCount() == 0) {
      return NONE;
    }
    String lowest = format.apply(values.getMin());
    String highest = format.apply(values.getMax());
    return lowest.equals(highest) ? lowest : lowest + "-" + highest;
  }
}
