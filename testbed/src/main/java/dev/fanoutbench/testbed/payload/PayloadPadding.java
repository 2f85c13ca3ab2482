package dev.fanoutbench.testbed.payload;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/**
 * The text that follows the marker in a payload: a block of seven check letters and 25 dots,
 * repeated up to the payload's size. The letters are computed from the message's identity, so no
 * part of one message's padding passes for another's, and no escaping needs to change them.
 */
final class PayloadPadding {
  private static final int BLOCK_BYTES = 32;
  private static final int LETTERS = 7;

  /** Has no vowels, so it spells no word that a target file matches, and no Z as in a marker. */
  private static final byte[] ALPHABET = "BCDFGHJLMNPQRTVW".getBytes(US_ASCII);

  private static final byte[] DOTS = ".".repeat(BLOCK_BYTES).getBytes(US_ASCII);

  private PayloadPadding() {}

  static String of(int track, int sequence, int length) {
    byte[] block = new byte[BLOCK_BYTES];
    int checksum = checksum(track, sequence);
    for (int i = 0; i < BLOCK_BYTES; i++) {
      block[i] = byteAt(checksum, i);
    }
    return new String(block, US_ASCII).repeat(length / BLOCK_BYTES + 1).substring(0, length);
  }

  /** Returns the end of the padding that starts at {@code at}, or -1 if it is not intact. */
  static int endOf(int track, int sequence, int length, byte[] frame, int at, int to) {
    int checksum = checksum(track, sequence);
    if (length <= to - at && isUnescaped(checksum, frame, at, at + length)) {
      return at + length;
    }
    int end = at;
    for (int i = 0; i < length; i++) {
      int start = end;
      end = PayloadJsonReader.endOfChar(frame, start, to);
      if (PayloadJsonReader.decode(frame, start, end) != byteAt(checksum, i % BLOCK_BYTES)) {
        return -1;
      }
    }
    return end;
  }

  /** Checks the first block, and then all others by one comparison of the text with itself. */
  private static boolean isUnescaped(int checksum, byte[] frame, int from, int to) {
    int letters = Math.min(LETTERS, to - from);
    int block = Math.min(BLOCK_BYTES, to - from);
    for (int i = 0; i < letters; i++) {
      if (frame[from + i] != byteAt(checksum, i)) {
        return false;
      }
    }
    return Arrays.equals(frame, from + letters, from + block, DOTS, letters, block)
        && Arrays.equals(frame, from, to - block, frame, from + block, to);
  }

  /**
   * Returns the checksum, four bits per letter. The smallest payload has room for three letters.
   * Those are a remainder modulo a prime, so they change with any single digit of the marker, and
   * are unique within 4,093 messages of a track.
   */
  private static int checksum(int track, int sequence) {
    int first = (int) ((sequence + 2531L * track) % 4093);
    int rest = (int) ((sequence + 40_499L * track) % 65_521);
    return rest << 12 | first;
  }

  private static byte byteAt(int checksum, int index) {
    return index < LETTERS ? ALPHABET[(checksum >> (4 * index)) & 0xf] : (byte) '.';
  }
}
