package dev.fanoutbench.chaos.config;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rejects numbers that can be read in two ways, such as {@code 2.000}: two, or two thousand. */
final class AmbiguousNumberCheck {
  /** Matches three digits after a point or a comma, with an optional unit. */
  private static final Pattern GROUPED =
      Pattern.compile("\\+?([1-9]\\d{0,2})([.,])(\\d{3})( *[A-Za-z]*)");

  /** Matches numbers that are octal in YAML 1.1 and decimal in YAML 1.2, with different values. */
  private static final Pattern OCTAL = Pattern.compile("\\+?0+([1-7][0-7]{1,17})");

  private AmbiguousNumberCheck() {}

  /** Returns the text of a whole number, or throws if it is ambiguous. */
  static String checkWhole(String text) {
    return check(text, true);
  }

  /**
   * Returns the text of a decimal number, or throws if it is ambiguous. {@code 1.125} is accepted,
   * as saved scenarios write it so; {@code 1.500} is not, as a fraction needs no last zero.
   */
  static String checkDecimal(String text) {
    return check(text, false);
  }

  private static String check(String text, boolean whole) {
    Matcher grouped = GROUPED.matcher(text);
    if (grouped.matches()
        && (whole || grouped.group(2).equals(",") || grouped.group(3).endsWith("0"))) {
      BigDecimal small = new BigDecimal(grouped.group(1) + "." + grouped.group(3));
      String large = grouped.group(1) + grouped.group(3) + grouped.group(4);
      boolean smallFits = !whole || small.stripTrailingZeros().scale() <= 0;
      throw ambiguous(
          text,
          smallFits
              ? large + " or " + small.stripTrailingZeros().toPlainString() + grouped.group(4)
              : large + ", without a separator");
    }
    Matcher octal = OCTAL.matcher(text);
    if (octal.matches()) {
      throw ambiguous(
          text, octal.group(1) + ", or " + Long.parseLong(octal.group(1), 8) + " if it is octal");
    }
    if (text.equals("000")) {
      throw ambiguous(text, "0, or leave the comma out of a number such as 1,000 in a list");
    }
    return text;
  }

  private static IllegalArgumentException ambiguous(String text, String advice) {
    return new IllegalArgumentException("\"" + text + "\" is ambiguous; write " + advice);
  }
}
