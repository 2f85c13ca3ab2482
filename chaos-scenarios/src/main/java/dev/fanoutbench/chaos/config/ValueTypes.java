package dev.fanoutbench.chaos.config;

import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.support.Units;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The value types that many settings share. */
public final class ValueTypes {
  static final String NUMBER = "[0-9]+(\\.[0-9]+)?";
  static final String TIME = "0|" + NUMBER + " *([mMuUnN]?[sS]|[mMhHdD]|min)";
  static final String PERCENT = NUMBER + " *%";

  private ValueTypes() {}

  public static ValueType<String> text(String pattern, String expected) {
    return ValueType.of(
        text -> {
          if (!text.matches(pattern)) {
            throw isNot(text, expected);
          }
          return text;
        },
        text -> text,
        matching(pattern));
  }

  public static ValueType<Integer> count(int min, int max) {
    return ValueType.of(
        text -> (int) whole(text, min, max),
        value -> value,
        Map.of("type", "integer", "minimum", min, "maximum", max));
  }

  public static ValueType<Long> nonNegativeLong() {
    return ValueType.of(
        text -> whole(text, 0, 1L << 53), value -> value, Map.of("type", "integer", "minimum", 0));
  }

  public static ValueType<Double> number(double min, double max) {
    return ValueType.of(
        text ->
            within(
                decimal(AmbiguousNumberCheck.checkDecimal(text), "a number").doubleValue(),
                min,
                max,
                value -> plain(value).toString()),
        ValueTypes::plain,
        Map.of("type", "number", "minimum", plain(min), "maximum", plain(max)));
  }

  /** Returns the type of a limit on a count: fractions are allowed, unless they look grouped. */
  public static ValueType<Double> countLimit(double max) {
    ValueType<Double> number = number(0, max);
    return new ValueType<>(
        node ->
            number
                .read()
                .apply(
                    new ConfigNode.Text(
                        node.place(), AmbiguousNumberCheck.checkWhole(node.text()))),
        number.write(),
        number.schema(),
        false);
  }

  /** Returns the type of a percentage, which is written as {@code 25%} and read as 0.25. */
  public static ValueType<Double> percent(double max) {
    return ValueType.of(
        text -> {
          if (!text.matches("0|" + PERCENT)) {
            throw isNot(text, "a percentage, such as 25%");
          }
          return within(
              new BigDecimal(text.replace("%", "").strip()).movePointLeft(2).doubleValue(),
              0.0,
              max,
              ValueTypes::percent);
        },
        ValueTypes::percent,
        zeroOr(PERCENT));
  }

  public static ValueType<Duration> duration(Duration min, Duration max) {
    return ValueType.of(
        text ->
            within(
                Units.duration(AmbiguousNumberCheck.checkDecimal(text)), min, max, Units::format),
        Units::format,
        zeroOr(TIME));
  }

  public static ValueType<Long> size(long min, long max) {
    return ValueType.of(
        text -> within(bytes(text), min, max, bytes -> size(bytes).toString()),
        ValueTypes::size,
        Map.of(
            "anyOf", List.of(Map.of("type", "integer"), matching(NUMBER + " *([kKmMgG]?[bB])?"))));
  }

  public static ValueType<Boolean> onOff() {
    return ValueType.of(
        text ->
            switch (EnumNames.normalize(text)) {
              case "true", "on", "yes" -> true;
              case "false", "off", "no" -> false;
              default -> throw isNot(text, "true or false");
            },
        value -> value,
        Map.of("enum", List.of(true, false, "on", "off", "yes", "no")));
  }

  public static <E extends Enum<E>> ValueType<E> choice(Class<E> type) {
    return choice(List.of(type.getEnumConstants()));
  }

  public static <E extends Enum<E>> ValueType<E> choice(List<E> constants) {
    List<String> names = constants.stream().map(EnumNames::of).toList();
    return ValueType.of(
        text -> {
          if (!names.contains(EnumNames.normalize(text))) {
            throw new IllegalArgumentException(SpellingSuggestions.unknown("value", text, names));
          }
          return constants.get(names.indexOf(EnumNames.normalize(text)));
        },
        EnumNames::of,
        Map.of("enum", names));
  }

  /** Returns the value as a number that prints without an exponent or trailing zeros. */
  public static Number plain(double value) {
    return value == Math.rint(value)
        ? (Number) (long) value
        : BigDecimal.valueOf(value).stripTrailingZeros();
  }

  static Map<String, Object> zeroOr(String pattern) {
    return Map.of(
        "type",
        List.of("string", "integer"),
        "pattern",
        "^(" + pattern + ")$",
        "minimum",
        0,
        "maximum",
        0);
  }

  private static Map<String, Object> matching(String pattern) {
    return Map.of("type", "string", "pattern", "^(" + pattern + ")$");
  }

  private static String percent(Double share) {
    return BigDecimal.valueOf(share).movePointRight(2).stripTrailingZeros().toPlainString() + "%";
  }

  private static Object size(Long bytes) {
    if (bytes == 0 || bytes % 1024 != 0) {
      return bytes;
    }
    return bytes % (1 << 20) == 0 ? (bytes >> 20) + "MB" : (bytes >> 10) + "KB";
  }

  private static long bytes(String text) {
    boolean hasMultiplier = text.matches("(?i).*[kmg]b");
    return Units.bytes(
        hasMultiplier
            ? AmbiguousNumberCheck.checkDecimal(text)
            : AmbiguousNumberCheck.checkWhole(text));
  }

  private static long whole(String text, long min, long max) {
    BigDecimal value = decimal(AmbiguousNumberCheck.checkWhole(text), "a whole number");
    if (value.stripTrailingZeros().scale() > 0) {
      throw isNot(text, "a whole number");
    }
    return within(
            value, BigDecimal.valueOf(min), BigDecimal.valueOf(max), BigDecimal::toPlainString)
        .longValue();
  }

  private static BigDecimal decimal(String text, String expected) {
    String digits = text.replace("_", "");
    if (!digits.matches("[-+]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][-+]?\\d{1,2})?")) {
      throw isNot(text, expected);
    }
    return new BigDecimal(digits);
  }

  private static <T extends Comparable<T>> T within(
      T value, T min, T max, Function<T, String> format) {
    if (value.compareTo(min) < 0 || value.compareTo(max) > 0) {
      throw new IllegalArgumentException(
          "%s is not from %s to %s"
              .formatted(format.apply(value), format.apply(min), format.apply(max)));
    }
    return value;
  }

  private static IllegalArgumentException isNot(String text, String expected) {
    return new IllegalArgumentException(
        "\"" + SpellingSuggestions.shortened(text) + "\" is not " + expected);
  }
}
