package dev.fanoutbench.impl.contract;

import java.util.List;
import java.util.stream.IntStream;

/** Texts to publish. */
public final class TestTexts {
  private TestTexts() {}

  /** Returns the texts {@code mFIRST} to {@code mLAST}, both included. */
  public static List<String> numbered(int first, int last) {
    return IntStream.rangeClosed(first, last).mapToObj(number -> "m" + number).toList();
  }

  /** Pads a name with spaces to this size. {@link TestClient#take} strips the padding. */
  static String padded(String name, int bytes) {
    return name + " ".repeat(bytes - name.length());
  }
}
