package dev.fanoutbench.impl.strategy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.redis.stream.EntryId;
import java.math.BigInteger;

/** A Jazzer target that checks a client's cursor against arithmetic on 128-bit numbers. */
public final class CursorFuzzer {
  private CursorFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String cursor = new String(input, UTF_8);
    BigInteger number = numberOf(cursor);

    assertThat(EntryId.isValid(cursor)).isEqualTo(number.signum() > 0);
    if (number.signum() > 0) {
      String before = EntryId.before(cursor);
      assertThat(numberOf(before)).isEqualTo(number.subtract(BigInteger.ONE));
      assertThat(EntryId.isAfter(cursor, before)).isTrue();
      assertThat(EntryId.isAfter(before, cursor)).isFalse();
    }
  }

  /** Returns an ID as a 128-bit number, or -1 unless it is two 64-bit numbers in Redis's format. */
  private static BigInteger numberOf(String id) {
    String[] parts = id.split("-", -1);
    return parts.length == 2 && isNumber(parts[0]) && isNumber(parts[1])
        ? new BigInteger(parts[0]).shiftLeft(64).add(new BigInteger(parts[1]))
        : BigInteger.ONE.negate();
  }

  private static boolean isNumber(String digits) {
    try {
      BigInteger number = new BigInteger(digits);
      return number.bitLength() <= 64 && number.toString().equals(digits);
    } catch (NumberFormatException e) {
      return false;
    }
  }
}
