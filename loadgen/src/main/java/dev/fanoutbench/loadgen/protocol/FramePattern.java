package dev.fanoutbench.loadgen.protocol;

import dev.fanoutbench.infra.template.Template;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A text that a frame must contain, as in {@code "session":"{session}"}.
 *
 * @param captures the placeholders that take their values from the frame; the others are filled in
 */
public record FramePattern(Template text, Set<String> captures) {
  /** The longest value that a placeholder captures. It bounds the time that a search takes. */
  private static final int MAX_CAPTURE_CHARS = 8192;

  /** Whether a frame contains the text. If so, the context gets the captured values. */
  boolean matches(String frame, ProtocolContext context) {
    List<String> parts = text.splitAt(captures).stream().map(context::fill).toList();
    if (!parts.stream().allMatch(frame::contains)) {
      return false;
    }
    return captures.isEmpty() || capture(toRegex(parts).matcher(frame), context);
  }

  private boolean capture(Matcher match, ProtocolContext context) {
    if (!match.find()) {
      return false;
    }
    List<String> names =
        Template.placeholdersIn(text.text()).stream().filter(captures::contains).toList();
    for (int i = 0; i < names.size(); i++) {
      context.capture(names.get(i), match.group(i + 1));
    }
    return true;
  }

  /**
   * Builds a regex with a group between each two parts. As in a {@link CursorPattern}, a value with
   * no text before it starts a line, and one with none after it ends a line or a JSON value.
   */
  private static Pattern toRegex(List<String> parts) {
    StringBuilder regex =
        new StringBuilder(parts.get(0).isEmpty() ? "^" : Pattern.quote(parts.get(0)));
    for (int i = 1; i < parts.size(); i++) {
      boolean isLast = i == parts.size() - 1 && parts.get(i).isEmpty();
      boolean isJsonValue = isLast && parts.get(i - 1).strip().endsWith("\":");
      String character = isJsonValue ? "[^\\s,}\\]]" : "[^\\r\\n]";
      regex.append("(%s{0,%d}%s)".formatted(character, MAX_CAPTURE_CHARS, isLast ? "" : "?"));
      regex.append(Pattern.quote(parts.get(i)));
    }
    return Pattern.compile(regex.toString(), Pattern.MULTILINE);
  }
}
