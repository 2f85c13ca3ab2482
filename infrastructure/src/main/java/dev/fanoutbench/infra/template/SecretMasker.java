package dev.fanoutbench.infra.template;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toUnmodifiableSet;

import java.net.URLDecoder;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Masks the values that no result or message may show, whether they appear verbatim,
 * percent-encoded, percent-decoded or backslash-escaped.
 */
public final class SecretMasker {
  public static final SecretMasker NONE = new SecretMasker(Set.of());

  /** Shorter values are not treated as secrets: masking them would garble every number. */
  private static final int MIN_CHARS = 4;

  /** The length of the longest encoding of one byte, which is JSON's four-digit escape. */
  private static final int MAX_ENCODED_LENGTH = 6;

  private final Set<String> values;
  private final Pattern anySecret;
  private final int maxMatchBytes;
  private final TokenMasker tokens;

  public SecretMasker(Set<String> values) {
    this(values, TokenMasker.NONE);
  }

  private SecretMasker(Set<String> values, TokenMasker tokens) {
    this.tokens = tokens;
    this.values =
        values.stream().filter(value -> value.length() >= MIN_CHARS).collect(toUnmodifiableSet());
    List<String> forms =
        this.values.stream()
            .flatMap(SecretMasker::withDecoded)
            .map(SecretMasker::bytesOf)
            .sorted(comparingInt(String::length).reversed())
            .toList();
    anySecret =
        Pattern.compile(forms.stream().map(SecretMasker::encodingsRegex).collect(joining("|")));
    maxMatchBytes = forms.isEmpty() ? 0 : forms.get(0).length() * MAX_ENCODED_LENGTH;
  }

  public SecretMasker plus(Collection<String> more) {
    return new SecretMasker(
        Stream.concat(values.stream(), more.stream()).collect(toUnmodifiableSet()), tokens);
  }

  /** Returns a masker that also hides these tokens, however many they are. */
  public SecretMasker withTokens(Collection<String> listed) {
    return new SecretMasker(values, new TokenMasker(listed, false));
  }

  /** Returns a masker that also hides every JSON Web Token. */
  public SecretMasker withJwts() {
    return new SecretMasker(values, new TokenMasker(List.of(), true));
  }

  public String mask(String text) {
    return values.isEmpty() && tokens.isEmpty()
        ? text
        : new String(maskBytes(bytesOf(text)).getBytes(ISO_8859_1), UTF_8);
  }

  /** Masks the secrets in raw output, which is given as one ISO 8859-1 character for each byte. */
  public String maskBytes(String bytes) {
    return tokens.mask(values.isEmpty() ? bytes : anySecret.matcher(bytes).replaceAll("***"));
  }

  /**
   * Returns where raw output can be cut without splitting a secret, whatever follows it: at its
   * end, or before an ending that may be the start of a secret.
   */
  public int safeCut(String bytes) {
    return safeCutOfValues(bytes.substring(0, tokens.safeCut(bytes)));
  }

  private int safeCutOfValues(String bytes) {
    Matcher secret = anySecret.matcher(bytes);
    for (int at = Math.max(0, bytes.length() - 2 * maxMatchBytes); at < bytes.length(); ) {
      boolean found = secret.region(at, bytes.length()).lookingAt();
      if (secret.hitEnd()) {
        return at;
      }
      at = found ? secret.end() : at + 1;
    }
    return bytes.length();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SecretMasker secrets && values.equals(secrets.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    return values.size() + " secrets";
  }

  private static Stream<String> withDecoded(String value) {
    return UrlEncoding.isEncoded(value)
        ? Stream.of(value, URLDecoder.decode(value.replace("+", "%2B"), UTF_8))
            .filter(form -> form.length() >= MIN_CHARS)
        : Stream.of(value);
  }

  private static String bytesOf(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  /** Returns a regex for a value. Encoders differ, so each byte matches both escaped and not. */
  private static String encodingsRegex(String bytes) {
    return bytes.chars().mapToObj(SecretMasker::encodingsRegex).collect(joining());
  }

  private static String encodingsRegex(int oneByte) {
    String literal = "\\x%02x".formatted(oneByte);
    if (oneByte < 128 && (Character.isLetterOrDigit(oneByte) || "._-".indexOf(oneByte) >= 0)) {
      return literal;
    }
    String others =
        switch (oneByte) {
          case '+', ' ' -> "|[+ ]|%20";
          case '\n' -> "|\\\\n";
          case ':' -> "|\\\\{1,2}c"; // STOMP's escape, which SockJS escapes again.
          default -> "";
        };
    return "(?:(?:%%(?:25)?|\\\\u00|\\\\x)(?i:%02x)|\\\\?%s%s)".formatted(oneByte, literal, others);
  }
}
