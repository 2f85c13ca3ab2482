package dev.fanoutbench.loadgen.protocol;

import dev.fanoutbench.infra.template.Template;
import java.util.ArrayList;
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
  private static final Pattern PLACEHOLDER = Pattern.compile("(?<!\\$)\\{([A-Za-z_][\\w-]*)}");

  /** The longest value that a placeholder captures. It bounds the time that a search takes. */
  private static final int MAX_CAPTURE_CHARS = 8192;

  /** Whether a frame contains the text. If so, the context gets the captured values. */
  boolean matches(String frame, ProtocolContext context) {
    if (captures.isEmpty()) {
      return frame.contains(context.fill(text));
    }
    List<String> names = new ArrayList<>();
    Matcher match = toRegex(names, context).matcher(frame);
    if (!match.find()) {
      return false;
    }
    for (int i = 0; i < names.size(); i++) {
      context.capture(names.get(i), match.group(i + 1));
    }
    return true;
  }

  /**
   * Builds a regex with one group for each of {@code names}. As in a {@link CursorPattern}, a value
   * with no text before it starts a line, and one with none after it ends a line or a JSON value.
   */
  private Pattern toRegex(List<String> names, ProtocolContext context) {
    String source = text.text();
    StringBuilder regex = new StringBuilder();
    int rest = 0;
    for (Matcher found = PLACEHOLDER.matcher(source); found.find(); ) {
      if (captures.contains(found.group(1))) {
        String before = source.substring(rest, found.start());
        boolean isLast = found.end() == source.length();
        String character = isLast && before.strip().endsWith("\":") ? "[^\\s,}\\]]" : "[^\\r\\n]";
        regex.append(found.start() == 0 ? "^" : quote(before, context));
        regex.append("(%s{0,%d}%s)".formatted(character, MAX_CAPTURE_CHARS, isLast ? "" : "?"));
        names.add(found.group(1));
        rest = found.end();
      }
    }
    return Pattern.compile(regex + quote(source.substring(rest), context), Pattern.MULTILINE);
  }

  private String quote(String part, ProtocolContext context) {
    return Pattern.quote(context.fill(new Template(part, text.variables())));
  }
}
