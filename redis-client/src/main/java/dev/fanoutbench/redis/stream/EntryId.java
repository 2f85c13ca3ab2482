package dev.fanoutbench.redis.stream;

import java.util.regex.Pattern;

/** Stream entry IDs, {@code MILLISECONDS-SEQUENCE}, both parts unsigned 64-bit numbers. */
public final class EntryId {
  /** The ID below every entry's. No entry can have it. */
  public static final String ZERO = "0-0";

  private static final Pattern FORM = Pattern.compile("(0|[1-9]\\d{0,19})-(0|[1-9]\\d{0,19})");

  private EntryId() {}

  /** Whether the text is an ID that Redis could have given an entry, in its canonical form. */
  public static boolean isValid(String text) {
    try {
      return FORM.matcher(text).matches() && isAfter(text, ZERO);
    } catch (NumberFormatException tooLarge) {
      return false;
    }
  }

  public static boolean isAfter(String id, String other) {
    int byTime = Long.compareUnsigned(millis(id), millis(other));
    int bySequence = Long.compareUnsigned(sequence(id), sequence(other));
    return byTime > 0 || (byTime == 0 && bySequence > 0);
  }

  /** Returns the highest ID below {@code id}, which must be above {@link #ZERO}. */
  public static String before(String id) {
    long millis = sequence(id) == 0 ? millis(id) - 1 : millis(id);
    return Long.toUnsignedString(millis) + "-" + Long.toUnsignedString(sequence(id) - 1);
  }

  public static long millis(String id) {
    return Long.parseUnsignedLong(id, 0, id.indexOf('-'), 10);
  }

  private static long sequence(String id) {
    return Long.parseUnsignedLong(id, id.indexOf('-') + 1, id.length(), 10);
  }
}
