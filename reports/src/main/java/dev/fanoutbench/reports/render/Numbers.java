package dev.fanoutbench.reports.render;

import java.util.List;
import java.util.Locale;

/** Numbers as people read them, the same in every locale. */
public final class Numbers {
  public static final String NONE = "-";

  private Numbers() {}

  static String count(double value) {
    return String.format(Locale.ROOT, "%,d", Math.round(value));
  }

  /** To about three digits. */
  public static String decimal(double value) {
    return String.format(Locale.ROOT, value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%,.0f", value);
  }

  /** Never 100% for less than all, nor 0% for more than none. */
  static String percent(double share) {
    if (share == 0 || share == 1) {
      return count(share * 100) + "%";
    }
    return String.format(Locale.ROOT, "%.2f%%", Math.max(0.01, Math.min(99.99, share * 100)));
  }

  static String listed(List<String> words) {
    int last = words.size() - 1;
    return last == 0
        ? words.get(0)
        : String.join(", ", words.subList(0, last)) + " and " + words.get(last);
  }
}
