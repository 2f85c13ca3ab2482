package dev.fanoutbench.testbed.payload;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.HexFormat;

/**
 * Writes and finds the marker that identifies a message: {@code Zq}, then run, track and sequence
 * number in hexadecimal. It has only letters and digits, so no envelope's escaping can change it.
 */
public final class Marker {
  public static final int MIN_PAYLOAD_BYTES = 32;

  /** What {@link #find} returns for a text without a marker of this run. */
  public static final long NONE = -1;

  public static final int OPENING_PROBE = 0xfffffff;
  public static final int CLOSING_PROBE = 0xffffffe;

  private static final String OPENING = "{\"m\":\"";
  private static final String CLOSING = "\"}";
  private static final int RUN_DIGITS = 6;
  private static final int TRACK_DIGITS = 6;
  private static final int SEQUENCE_DIGITS = 7;
  private static final int IDENTITY_DIGITS = TRACK_DIGITS + SEQUENCE_DIGITS;
  private static final int SEQUENCE_BITS = 4 * SEQUENCE_DIGITS;
  private static final HexFormat HEX = HexFormat.of();

  private final String prefix;
  private final byte[] prefixBytes;
  private final int paddingBytes;

  /** Only the low 24 bits of {@code run} count. */
  public Marker(int run, int payloadBytes) {
    prefix = "Zq" + HEX.toHexDigits(run, RUN_DIGITS);
    prefixBytes = prefix.getBytes(US_ASCII);
    int usedBytes = OPENING.length() + prefix.length() + IDENTITY_DIGITS + CLOSING.length();
    paddingBytes = payloadBytes - usedBytes;
  }

  /** Returns a message's payload: a JSON object of exactly the configured size. */
  public String payload(int track, int sequence) {
    return OPENING
        + prefix
        + digits(track, sequence)
        + PayloadPadding.of(track, sequence, paddingBytes)
        + CLOSING;
  }

  /** Returns a probe's payload. It has no padding, so it is cheap at any payload size. */
  public String probe(int track, int kind) {
    return OPENING + prefix + digits(track, kind) + CLOSING;
  }

  /** Returns the first identity in a range of bytes, or {@link #NONE}. Allocates nothing. */
  public long find(byte[] text, int from, int to) {
    int at = indexIn(text, from, to);
    return at < 0 ? NONE : identityAt(text, at + prefixBytes.length);
  }

  /**
   * Whether a frame holds the whole payload of the message whose marker starts at {@code at},
   * however its JSON is laid out or escaped. Allocates nothing.
   */
  public boolean isIntact(long identity, byte[] frame, int from, int at, int to) {
    int paddingStart = at + prefixBytes.length + IDENTITY_DIGITS;
    int end =
        PayloadPadding.endOf(
            track(identity), sequence(identity), paddingBytes, frame, paddingStart, to);
    return end >= 0 && PayloadJsonReader.encloses(frame, from, at, end, to);
  }

  /** Returns the index of this run's first marker in a range of bytes, or -1. */
  public int indexIn(byte[] text, int from, int to) {
    int length = prefixBytes.length;
    for (int at = from; at <= to - length - IDENTITY_DIGITS; at++) {
      if (text[at] == 'Z' && Arrays.equals(text, at, at + length, prefixBytes, 0, length)) {
        return at;
      }
    }
    return -1;
  }

  public static int track(long identity) {
    return (int) (identity >> SEQUENCE_BITS);
  }

  public static int sequence(long identity) {
    return (int) identity & ((1 << SEQUENCE_BITS) - 1);
  }

  public static boolean isProbe(long identity) {
    return sequence(identity) >= CLOSING_PROBE;
  }

  public static boolean isClosingProbe(long identity) {
    return sequence(identity) == CLOSING_PROBE;
  }

  private static String digits(int track, int sequence) {
    return HEX.toHexDigits((long) track << SEQUENCE_BITS | sequence, IDENTITY_DIGITS);
  }

  private static long identityAt(byte[] text, int from) {
    long identity = 0;
    for (int at = from; at < from + IDENTITY_DIGITS; at++) {
      if (!HexFormat.isHexDigit(text[at]) || Character.isUpperCase(text[at])) {
        return NONE;
      }
      identity = identity << 4 | HexFormat.fromHexDigit(text[at]);
    }
    return identity;
  }
}
