package dev.fanoutbench.infra.template;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Masks the clients' tokens, of which there are too many for a regular expression. It looks for the
 * words that a token consists of, since no encoding changes those.
 */
final class TokenMasker {
  static final TokenMasker NONE = new TokenMasker(List.of(), false);

  private static final int MIN_CHARS = 4;

  /** The longest run of a token's characters that a log holds back. No header is longer. */
  private static final int MAX_TOKEN_CHARS = 16 << 10;

  private static final Pattern WORD = Pattern.compile("[\\w-]++");
  private static final Pattern JWT = Pattern.compile("eyJ[\\w-]++(?:\\.[\\w-]*+){0,2}");

  /** The rest of an escape such as {@code %2B}, which runs into the word that follows it. */
  private static final Pattern ESCAPE = Pattern.compile("(?:%(?:25)?|\\\\u00|\\\\x)\\p{XDigit}{2}");

  private final Set<String> words;
  private final List<Integer> lengths;
  private final boolean masksJwts;

  TokenMasker(Collection<String> tokens, boolean masksJwts) {
    this.words =
        tokens.stream()
            .flatMap(token -> WORD.matcher(ESCAPE.matcher(token).replaceAll(" ")).results())
            .map(word -> word.group())
            .filter(word -> word.length() >= MIN_CHARS)
            .collect(toUnmodifiableSet());
    this.lengths =
        words.stream().map(String::length).distinct().sorted(Comparator.reverseOrder()).toList();
    this.masksJwts = masksJwts;
  }

  boolean isEmpty() {
    return words.isEmpty() && !masksJwts;
  }

  String mask(String text) {
    String rest = masksJwts ? JWT.matcher(text).replaceAll("***") : text;
    if (words.isEmpty()) {
      return rest;
    }
    StringBuilder masked = new StringBuilder();
    Matcher escape = ESCAPE.matcher(rest);
    for (int at = 0, end; at < rest.length(); at = end) {
      end = endOfWord(rest, at);
      if (end > at) {
        masked.append("***");
      } else {
        end = escape.region(at, rest.length()).lookingAt() ? escape.end() : endOfRun(rest, at);
        masked.append(rest, at, end);
      }
    }
    return masked.toString();
  }

  /** Returns where a text can be cut without splitting a token: before its last word. */
  int safeCut(String text) {
    int at = text.length();
    while (!isEmpty() && at > 0 && isInToken(text.charAt(at - 1))) {
      at--;
    }
    return Math.max(at, text.length() - MAX_TOKEN_CHARS);
  }

  /** Returns the end of the token's word that starts at an index, or that index. */
  private int endOfWord(String text, int from) {
    for (int length : lengths) {
      int end = from + length;
      if ((end == text.length() || (end < text.length() && !isAlphanumeric(text.charAt(end))))
          && words.contains(text.substring(from, end))) {
        return end;
      }
    }
    return from;
  }

  /** Returns the end of a run of letters and digits, or of one other character. */
  private static int endOfRun(String text, int from) {
    int end = from;
    while (end < text.length() && isAlphanumeric(text.charAt(end))) {
      end++;
    }
    return Math.max(end, from + 1);
  }

  private static boolean isInToken(char character) {
    return isAlphanumeric(character) || "_-.%\\".indexOf(character) >= 0;
  }

  private static boolean isAlphanumeric(char character) {
    return character < 128 && Character.isLetterOrDigit(character);
  }
}
