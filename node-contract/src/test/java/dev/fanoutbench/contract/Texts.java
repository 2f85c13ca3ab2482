package dev.fanoutbench.contract;

import java.util.List;
import java.util.stream.IntStream;

/** Texts to publish. */
final class Texts {
  private Texts() {}

  /** {@code m1}, {@code m2} and so on, both ends included. */
  static List<String> numbered(int first, int last) {
    return IntStream.rangeClosed(first, last).mapToObj(number -> "m" + number).toList();
  }

  /** A text of this size, which {@link Peer#take} reports by its name alone. */
  static String padded(String name, int bytes) {
    return name + " ".repeat(bytes - name.length());
  }
}
