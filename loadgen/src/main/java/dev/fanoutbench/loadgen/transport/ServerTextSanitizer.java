package dev.fanoutbench.loadgen.transport;

import dev.fanoutbench.infra.template.SecretMasker;
import java.util.regex.Pattern;

/** Makes a text that a server chose fit for results and terminals. */
public final class ServerTextSanitizer {
  private static final int MAX_CODE_POINTS = 200;

  /** Controls, line breaks, and marks that are invisible or change the direction of writing. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

  private ServerTextSanitizer() {}

  /** One short line. Secrets are hidden before it is cut, so that no part of one is left. */
  public static String clean(String text, SecretMasker secrets) {
    String hidden = secrets.hide(text);
    String cut =
        hidden.codePointCount(0, hidden.length()) > MAX_CODE_POINTS
            ? hidden.substring(0, hidden.offsetByCodePoints(0, MAX_CODE_POINTS)) + "..."
            : hidden;
    return UNPRINTABLE.matcher(cut).replaceAll(" ");
  }
}
