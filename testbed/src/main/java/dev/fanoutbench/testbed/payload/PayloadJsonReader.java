package dev.fanoutbench.testbed.payload;

import java.util.HexFormat;

/**
 * Reads the JSON object around the text of a payload, as a server may have rewritten it: with white
 * space, with other members, and escaped any number of times. Allocates nothing.
 */
final class PayloadJsonReader {
  /** Stands for a missing character or an invalid JSON escape. */
  private static final int INVALID = -1;

  private static final int UNICODE_ESCAPE_BYTES = 6;

  private PayloadJsonReader() {}

  /**
   * Whether the text from {@code start} to {@code end} is the whole value of an object's member
   * {@code m}. If the text is not in JSON quotes at all, the server has used another encoding, and
   * only extra padding can be detected.
   */
  static boolean encloses(byte[] frame, int from, int start, int end, int to) {
    int opening = startOfChar(frame, from, start);
    int closing = endOfChar(frame, end, to);
    int before = decode(frame, opening, start);
    int after = decode(frame, end, closing);
    if (after == '\\' || (before != '"' && after != '"')) {
      return after != '.';
    }
    // The quote of an envelope around a truncated payload has one level of escaping less.
    return before == after
        && start - opening == closing - end
        && followsKey(frame, from, opening)
        && endsMember(frame, closing, to);
  }

  /** Returns the end of the possibly escaped character that starts at {@code at}. */
  static int endOfChar(byte[] frame, int at, int to) {
    int end = at;
    while (end < to && frame[end] == '\\') {
      end++;
    }
    boolean unicode = end > at && end < to && frame[end] == 'u';
    return Math.min(to, end + (unicode ? UNICODE_ESCAPE_BYTES - 1 : 1));
  }

  /** Decodes a character delimited by {@link #endOfChar}. All white space decodes as a space. */
  static int decode(byte[] frame, int start, int end) {
    if (start == end) {
      return INVALID;
    }
    int last = frame[end - 1];
    if (end - start == 1) {
      return last == '\\' ? INVALID : normalizeSpace(last);
    }
    if (endsInUnicodeEscape(frame, start, end)) {
      int code = 0;
      for (int at = end - 4; at < end; at++) {
        if (!HexFormat.isHexDigit(frame[at])) {
          return INVALID;
        }
        code = code << 4 | HexFormat.fromHexDigit(frame[at]);
      }
      return normalizeSpace(code);
    }
    return last == '"' ? last : last == 'n' || last == 'r' || last == 't' ? ' ' : INVALID;
  }

  private static boolean followsKey(byte[] frame, int from, int valueStart) {
    int colon = matchBefore(frame, from, skipSpaceBefore(frame, from, valueStart), ':');
    int closingQuote = matchBefore(frame, from, skipSpaceBefore(frame, from, colon), '"');
    int openingQuote = matchBefore(frame, from, matchBefore(frame, from, closingQuote, 'm'), '"');
    int end = skipSpaceBefore(frame, from, openingQuote);
    return matchBefore(frame, from, end, '{') != INVALID
        || matchBefore(frame, from, end, ',') != INVALID;
  }

  private static boolean endsMember(byte[] frame, int valueEnd, int to) {
    int next = ' ';
    for (int at = valueEnd, end; next == ' '; at = end) {
      end = endOfChar(frame, at, to);
      next = decode(frame, at, end);
    }
    return next == '}' || next == ',';
  }

  /** Returns the start of the character before {@code end}, or INVALID unless it is expected. */
  private static int matchBefore(byte[] frame, int from, int end, char expected) {
    if (end == INVALID) {
      return INVALID;
    }
    int start = startOfChar(frame, from, end);
    return decode(frame, start, end) == expected ? start : INVALID;
  }

  private static int skipSpaceBefore(byte[] frame, int from, int end) {
    int at = end;
    for (int start; (start = matchBefore(frame, from, at, ' ')) != INVALID; ) {
      at = start;
    }
    return at;
  }

  private static int startOfChar(byte[] frame, int from, int end) {
    int start =
        Math.max(from, end - (endsInUnicodeEscape(frame, from, end) ? UNICODE_ESCAPE_BYTES : 1));
    while (start > from && frame[start - 1] == '\\') {
      start--;
    }
    return start;
  }

  private static boolean endsInUnicodeEscape(byte[] frame, int from, int end) {
    int start = end - UNICODE_ESCAPE_BYTES;
    return start >= from && frame[start] == '\\' && frame[start + 1] == 'u';
  }

  private static int normalizeSpace(int character) {
    return character == '\n' || character == '\r' || character == '\t' ? ' ' : character;
  }
}
