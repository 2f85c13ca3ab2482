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

  /** No vowel, so that it spells no word that a target file looks for, and no Z of a marker. */
  private static final byte[] ALPHABET = "BCDFGHJLMNPQRTVW".getBytes(US_ASCII);

  private static final byte[] DOTS = ".".repeat(BLOCK_BYTES).getBytes(US_ASCII);

  private PayloadPadding() {}

  static String of(int track, int sequence, int length) {
    byte[] block = new byte[BLOCK_BYTES];
    int check = check(track, sequence);
    for (int i = 0; i < BLOCK_BYTES; i++) {
      block[i] = byteAt(check, i);
    }
    return new String(block, US_ASCII).repeat(length / BLOCK_BYTES + 1).substring(0, length);
  }

  /** Where a message's padding ends if it starts at {@code at}, or -1 if it is not all there. */
  static int endOf(int track, int sequence, int length, byte[] frame, int at, int to) {
    int check = check(track, sequence);
    if (length <= to - at && isUnescaped(check, frame, at, at + length)) {
      return at + length;
    }
    int end = at;
    for (int i = 0; i < length; i++) {
      int start = end;
      end = PayloadJsonReader.endOfChar(frame, start, to);
      if (PayloadJsonReader.decode(frame, start, end) != byteAt(check, i % BLOCK_BYTES)) {
        return -1;
      }
    }
    return end;
  }

  /** Checks the first block, and then all others by one comparison of the text with itself. */
  private static boolean isUnescaped(int check, byte[] frame, int from, int to) {
    int letters = Math.min(LETTERS, to - from);
    int block = Math.min(BLOCK_BYTES, to - from);
    for (int i = 0; i < letters; i++) {
      if (frame[from + i] != byteAt(check, i)) {
        return false;
      }
    }
    return Arrays.equals(frame, from + letters, from + block, DOTS, letters, block)
        && Arrays.equals(frame, from, to - block, frame, from + block, to);
  }

  /**
   * Four bits for each letter. The smallest payload has room for three; they are a remainder by a
   * prime, and so differ for any one changed digit of the marker, and within 4,093 messages of a
   * track.
   */
  private static int check(int track, int sequence) {
    int first = (int) ((sequence + 2531L * track) % 4093);
    int rest = (int) ((sequence + 40_499L * track) % 65_521);
    return rest << 12 | first;
  }

  private static byte byteAt(int check, int index) {
    return index < LETTERS ? ALPHABET[(check >> (4 * index)) & 0xf] : (byte) '.';
  }
}
