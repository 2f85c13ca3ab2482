package dev.fanoutbench.loadgen.transport;

import dev.fanoutbench.infra.template.SecretMasker;
import java.util.regex.Pattern;

/** Makes text from a server safe to show in results and terminals. */
public final class ServerTextSanitizer {
  private static final int MAX_CODE_POINTS = 200;

  /** Control characters, line breaks, and marks that are invisible or change text direction. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

  private ServerTextSanitizer() {}

  /** Returns one short line. Secrets are masked before truncation, so no part of one is left. */
  public static String sanitize(String text, SecretMasker secrets) {
    String masked = secrets.mask(text);
    String truncated =
        masked.codePointCount(0, masked.length()) > MAX_CODE_POINTS
            ? masked.substring(0, masked.offsetByCodePoints(0, MAX_CODE_POINTS)) + "..."
            : masked;
    return UNPRINTABLE.matcher(truncated).replaceAll(" ");
  }
}
