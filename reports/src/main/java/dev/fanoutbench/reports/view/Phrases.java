package dev.fanoutbench.reports.view;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Small pieces of sentences. */
public final class Phrases {
  private static final Pattern UNPRINTABLE =
      Pattern.compile(
          "[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}\\x{FFFE}\\x{FFFF}]");

  private Phrases() {}

  /** As in {@code a, b and c}. */
  public static String listed(List<String> words, String conjunction) {
    int last = words.size() - 1;
    return last == 0
        ? words.get(0)
        : String.join(", ", words.subList(0, last)) + " " + conjunction + " " + words.get(last);
  }

  /** As in {@code 1 run} and {@code 1,000 runs}. */
  public static String counted(long count, String noun) {
    return NumberFormats.count((double) count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String shortened(String text, int most) {
    return text.codePointCount(0, text.length()) <= most
        ? text
        : text.substring(0, text.offsetByCodePoints(0, most - 1)) + "…";
  }

  /**
   * Users' text, without the characters that would move a cursor, break a line, reverse the text
   * after it or spoil XML.
   */
  public static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll(" ");
  }

  /** The first sentences, and then one that says how many are left out. */
  public static List<String> few(List<String> sentences, int most, String where) {
    return sentences.size() <= most
        ? sentences
        : Stream.concat(
                sentences.stream().limit(most),
                Stream.of("See " + where + " for " + (sentences.size() - most) + " more."))
            .toList();
  }
}
