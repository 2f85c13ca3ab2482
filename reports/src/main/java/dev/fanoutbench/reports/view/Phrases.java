package dev.fanoutbench.reports.view;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Text helpers for the sentences of a report. */
public final class Phrases {
  private static final Pattern UNPRINTABLE =
      Pattern.compile(
          "[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}\\x{FFFE}\\x{FFFF}]");

  private Phrases() {}

  /** Joins words, as in {@code a, b and c}. */
  public static String join(List<String> words, String conjunction) {
    int last = words.size() - 1;
    return last == 0
        ? words.get(0)
        : String.join(", ", words.subList(0, last)) + " " + conjunction + " " + words.get(last);
  }

  /** Formats a count with its noun, as in {@code 1 run} and {@code 1,000 runs}. */
  public static String pluralize(long count, String noun) {
    return NumberFormats.count((double) count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String truncate(String text, int max) {
    return text.codePointCount(0, text.length()) <= max
        ? text
        : text.substring(0, text.offsetByCodePoints(0, max - 1)) + "…";
  }

  /**
   * Replaces with spaces the characters in untrusted text that would move a terminal's cursor,
   * break a line, reverse the text direction or make XML invalid.
   */
  public static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll(" ");
  }

  /** Returns the first {@code max} sentences, and one that says where to find any others. */
  public static List<String> limit(List<String> sentences, int max, String where) {
    return sentences.size() <= max
        ? sentences
        : Stream.concat(
                sentences.stream().limit(max),
                Stream.of("See " + where + " for " + (sentences.size() - max) + " more."))
            .toList();
  }
}
