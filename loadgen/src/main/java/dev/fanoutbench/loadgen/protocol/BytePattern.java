package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A piece of text to look for in frames, without allocation. */
public final class BytePattern {
  private final byte[] text;

  public BytePattern(String text) {
    this.text = text.getBytes(UTF_8);
  }

  public int length() {
    return text.length;
  }

  public boolean matchesAt(byte[] bytes, int at, int to) {
    return to - at >= text.length
        && bytes[at] == text[0]
        && Arrays.equals(bytes, at, at + text.length, text, 0, text.length);
  }

  /** Returns the index of the first match in a range, or -1. */
  public int indexIn(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at++) {
      if (matchesAt(bytes, at, to)) {
        return at;
      }
    }
    return -1;
  }

  /** Returns the index of the last match in a range, or -1. */
  int lastIndexIn(byte[] bytes, int from, int to) {
    for (int at = to - 1; at >= from; at--) {
      if (matchesAt(bytes, at, to)) {
        return at;
      }
    }
    return -1;
  }
}
