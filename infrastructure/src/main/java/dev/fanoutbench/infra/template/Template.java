package dev.fanoutbench.infra.template;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A text with placeholders, as in {@code /rooms/{room}}, and variables, as in {@code ${TOKEN}}.
 * Braces around anything else stay as they are.
 *
 * @param variables the variables' values, which are secret
 * @param isUrl whether variables and the token are percent-encoded where they are data in the URL
 */
public record Template(String text, Map<String, String> variables, boolean isUrl) {
  private static final Pattern REFERENCE = Pattern.compile("(\\$?)\\{([A-Za-z_][\\w-]*)}");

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
    return namesIn(text, "");
  }

  public static List<String> variablesIn(String text) {
    return namesIn(text, "$");
  }

  public boolean uses(String placeholder) {
    return placeholdersIn(text).contains(placeholder);
  }

  /** Returns the parts before, between and after these placeholders. A part may be empty. */
  public List<Template> splitAt(Set<String> placeholders) {
    List<Template> parts = new ArrayList<>();
    int start = 0;
    for (Matcher reference = REFERENCE.matcher(text); reference.find(); ) {
      if (reference.group(1).isEmpty() && placeholders.contains(reference.group(2))) {
        parts.add(new Template(text.substring(start, reference.start()), variables));
        start = reference.end();
      }
    }
    parts.add(new Template(text.substring(start), variables));
    return parts;
  }

  /** Substitutes the placeholders and variables. Substituted values are not expanded again. */
  @SafeVarargs
  public final String fill(Map<String, String>... placeholders) {
    Map<String, String> all = new HashMap<>();
    for (Map<String, String> values : placeholders) {
      all.putAll(values);
    }
    StringBuilder filled = new StringBuilder();
    Matcher reference = REFERENCE.matcher(text);
    while (reference.find()) {
      reference.appendReplacement(filled, "");
      boolean isVariable = !reference.group(1).isEmpty();
      String value =
          (isVariable ? variables : all).getOrDefault(reference.group(2), reference.group());
      boolean isSecret =
          isVariable
              || (reference.group(2).equals(Placeholders.TOKEN)
                  && all.containsKey(Placeholders.TOKEN));
      filled.append(isSecret && isUrl ? UrlEncoding.encode(filled, value) : value);
    }
    return reference.appendTail(filled).toString();
  }

  @Override
  public String toString() {
    return text;
  }

  private static List<String> namesIn(String text, String prefix) {
    return REFERENCE
        .matcher(text)
        .results()
        .filter(reference -> reference.group(1).equals(prefix))
        .map(reference -> reference.group(2))
        .toList();
  }
}
