package dev.fanoutbench.workers.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Digests any text into a short string that every database stores whole and compares exactly.
 * Users' tables hold these digests, so the algorithm must never change.
 */
public final class TextDigest {
  private static final int BYTES = 16;

  private TextDigest() {}

  /** Returns the first half of the SHA-256 of the length-prefixed parts, in lower-case hex. */
  public static String of(Object... textsOrBytes) {
    MessageDigest sha;
    try {
      sha = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
    for (Object part : textsOrBytes) {
      byte[] bytes = part instanceof byte[] raw ? raw : part.toString().getBytes(UTF_8);
      sha.update((bytes.length + ":").getBytes(UTF_8));
      sha.update(bytes);
    }
    return HexFormat.of().formatHex(sha.digest(), 0, BYTES);
  }
}
