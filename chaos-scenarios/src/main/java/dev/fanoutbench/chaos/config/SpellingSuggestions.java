package dev.fanoutbench.chaos.config;

import static java.util.Comparator.comparingInt;

import dev.fanoutbench.support.EnumNames;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests the name that was probably meant. */
public final class SpellingSuggestions {
  private static final int MAX_QUOTED = 60;

  private SpellingSuggestions() {}

  /** Returns a message such as {@code unknown fault "kil-node"; did you mean "kill-node"?}. */
  public static String unknown(String kind, String name, Collection<String> known) {
    String typed = EnumNames.normalize(shortened(name));
    ToIntFunction<String> distance =
        each -> LevenshteinDistance.getDefaultInstance().apply(typed, each);
    String advice =
        known.stream()
            .filter(
                each ->
                    distance.applyAsInt(each) <= Math.max(2, typed.length() / 3)
                        || (typed.length() > 2 && each.contains(typed)))
            .min(comparingInt(distance))
            .map(nearest -> "did you mean \"" + nearest + "\"?")
            .orElse("choose from " + String.join(", ", known));
    return "unknown " + kind + " \"" + shortened(name) + "\"; " + advice;
  }

  /** Whether a name equals a word, apart from case, one letter or the order of its letters. */
  public static boolean isTypoOf(String name, String word) {
    String typed = EnumNames.normalize(name);
    String expected = EnumNames.normalize(word);
    return LevenshteinDistance.getDefaultInstance().apply(typed, expected) <= 1
        || Arrays.equals(typed.chars().sorted().toArray(), expected.chars().sorted().toArray());
  }

  static String shortened(String text) {
    String line = text.replaceAll("\\p{Cntrl}", " ");
    return line.length() <= MAX_QUOTED ? line : line.substring(0, MAX_QUOTED) + "...";
  }
}
