package dev.fanoutbench.infra.template;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A text with placeholders, as in {@code /rooms/{room}}, and variables, as in {@code ${TOKEN}}.
 * Braces around anything else stay as they are.
 *
 * @param variables their values, which are secret
 * @param isUrl whether those values are percent-encoded where they are data
 */
public record Template(String text, Map<String, String> variables, boolean isUrl) {
  private static final Pattern BLANK = Pattern.compile("(\\$?)\\{([A-Za-z_][\\w-]*)}");

  public Template(String text, Map<String, String> variables) {
    this(text, variables, false);
  }

  public Template asUrl() {
    return new Template(text, variables, true);
  }

  public static Template of(String text) {
    return new Template(text, Map.of());
  }

  public static List<String> placeholdersIn(String text) {
    return blanks(text, "");
  }

  public static List<String> variablesIn(String text) {
    return blanks(text, "$");
  }

  public boolean uses(String placeholder) {
    return placeholdersIn(text).contains(placeholder);
  }

  /** What is filled in is not searched for placeholders in turn. */
  @SafeVarargs
  public final String fill(Map<String, String>... words) {
    Map<String, String> all = new HashMap<>();
    for (Map<String, String> some : words) {
      all.putAll(some);
    }
    StringBuilder filled = new StringBuilder();
    Matcher blank = BLANK.matcher(text);
    while (blank.find()) {
      blank.appendReplacement(filled, "");
      boolean isVariable = !blank.group(1).isEmpty();
      String value = (isVariable ? variables : all).getOrDefault(blank.group(2), blank.group());
      filled.append(isVariable && isUrl ? UrlEncoding.encode(filled, value) : value);
    }
    return blank.appendTail(filled).toString();
  }

  @Override
  public String toString() {
    return text;
  }

  private static List<String> blanks(String text, String sign) {
    return BLANK
        .matcher(text)
        .results()
        .filter(blank -> blank.group(1).equals(sign))
        .map(blank -> blank.group(2))
        .toList();
  }
}
