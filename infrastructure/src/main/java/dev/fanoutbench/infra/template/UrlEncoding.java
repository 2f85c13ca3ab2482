package dev.fanoutbench.infra.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.regex.Pattern;

/** Percent-encodes the value of a variable, according to its place in a URL. */
final class UrlEncoding {
  private static final Pattern BEFORE_PARAMETER_VALUE =
      Pattern.compile("[^?]*\\?(.*&)?[^&]*=[^&]*");
  private static final Pattern BEFORE_PATH_SEGMENT = Pattern.compile("[^/?]*//[^/?]*/[^?]*");

  /** Matches path segments with an optional query, which are URL structure rather than data. */
  private static final Pattern PATH = Pattern.compile("[\\w.~/:@-]*(\\?[\\w.~-]+=\\S*)?");

  private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");
  private static final Pattern NOT_IN_A_URL =
      Pattern.compile("%(?!\\p{XDigit}{2})|[^\\w%.~!$&'()*+,;=:@/?-]");

  private UrlEncoding() {}

  /**
   * Encodes data: the value of a parameter, or a segment of the path. A scheme, host, path, query
   * or whole URL stays as it is, and so does a value that is encoded already.
   *
   * @param before the URL up to the value
   */
  static String encode(CharSequence before, String value) {
    boolean isData =
        BEFORE_PARAMETER_VALUE.matcher(before).matches()
            || (BEFORE_PATH_SEGMENT.matcher(before).matches() && !PATH.matcher(value).matches());
    return isData && !isEncoded(value)
        ? URLEncoder.encode(value, UTF_8).replace("+", "%20").replace("%7E", "~")
        : value;
  }

  static boolean isEncoded(String value) {
    return ESCAPE.matcher(value).find() && !NOT_IN_A_URL.matcher(value).find();
  }
}
