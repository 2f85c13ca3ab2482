package dev.fanoutbench.impl.contract;

import java.util.List;
import java.util.stream.IntStream;

/** Texts to publish. */
public final class TestTexts {
  private TestTexts() {}

  /** {@code m1}, {@code m2} and so on, both ends included. */
  public static List<String> numbered(int first, int last) {
    return IntStream.rangeClosed(first, last).mapToObj(number -> "m" + number).toList();
  }

  /** A text of this size, which {@link TestClient#take} reports by its name alone. */
  static String padded(String name, int bytes) {
    return name + " ".repeat(bytes - name.length());
  }
}
