package dev.fanoutbench.support;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations and sizes as users write them: {@code 500ms}, {@code 1.5s}, {@code 4MB}. */
public final class Units {
  private static final Pattern QUANTITY = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,9})?) *([a-z]*)");

  private record Unit(String name, long factor) {}

  private static final List<Unit> TIME =
      List.of(
          new Unit("d", 86_400_000_000_000L),
          new Unit("h", 3_600_000_000_000L),
          new Unit("m", 60_000_000_000L),
          new Unit("min", 60_000_000_000L),
          new Unit("s", 1_000_000_000L),
          new Unit("ms", 1_000_000L),
          new Unit("us", 1_000L),
          new Unit("ns", 1));

  private static final List<Unit> SIZE =
      List.of(
          new Unit("gb", 1 << 30),
          new Unit("mb", 1 << 20),
          new Unit("kb", 1 << 10),
          new Unit("b", 1),
          new Unit("", 1));

  private Units() {}

  public static Duration duration(String text) {
    return text.strip().equals("0")
        ? Duration.ZERO
        : Duration.ofNanos(parse(text, TIME, "a duration with a unit, such as 500ms, 10s or 1m"));
  }

  /** Parses a size to a number of bytes. A KB is 1,024 bytes. */
  public static long bytes(String text) {
    return parse(text, SIZE, "a size, such as 128, 64KB or 4MB");
  }

  /** Formats a duration for {@link #duration}, in the largest unit that divides it exactly. */
  public static String format(Duration duration) {
    long nanos = duration.toNanos();
    Unit unit = TIME.stream().filter(each -> nanos % each.factor == 0).findFirst().orElseThrow();
    return nanos == 0 ? "0s" : nanos / unit.factor + unit.name;
  }

  private static long parse(String text, List<Unit> units, String expected) {
    Matcher quantity = QUANTITY.matcher(text.strip().toLowerCase(Locale.ROOT));
    for (Unit unit : units) {
      if (quantity.matches() && unit.name.equals(quantity.group(2))) {
        BigDecimal value = new BigDecimal(quantity.group(1)).multiply(new BigDecimal(unit.factor));
        if (value.compareTo(new BigDecimal(Long.MAX_VALUE)) > 0) {
          throw new IllegalArgumentException("\"" + text + "\" is too large");
        }
        return value.longValue();
      }
    }
    throw new IllegalArgumentException("\"" + text + "\" is not " + expected);
  }
}
