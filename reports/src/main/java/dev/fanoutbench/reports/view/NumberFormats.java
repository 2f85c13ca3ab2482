package dev.fanoutbench.reports.view;

import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.function.DoubleFunction;

/** Numbers as people read them, the same in every locale. */
public final class NumberFormats {
  public static final String NONE = "-";

  private NumberFormats() {}

  public static String count(double value) {
    return String.format(Locale.ROOT, "%,d", Math.round(value));
  }

  /** To about three digits. */
  public static String decimal(double value) {
    return String.format(Locale.ROOT, value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%,.0f", value);
  }

  /** Never 100% for less than all, nor 0% for more than none. */
  public static String percent(double share) {
    if (share == 0 || share == 1) {
      return count(share * 100) + "%";
    }
    return String.format(Locale.ROOT, "%.2f%%", Math.max(0.01, Math.min(99.99, share * 100)));
  }

  /** From the lowest to the highest, or one number if they read the same. */
  public static String range(DoubleSummaryStatistics figures, DoubleFunction<String> format) {
    if (figures.getCount() == 0) {
      return NONE;
    }
    String lowest = format.apply(figures.getMin());
    String highest = format.apply(figures.getMax());
    return lowest.equals(highest) ? lowest : lowest + "-" + highest;
  }
}
