package dev.fanoutbench.experiments.api;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A payload's marker as a test's server reads it, without the harness's own parser. */
record ParsedMarker(int track, int sequence) {
  private static final Pattern MARKER =
      Pattern.compile("Zq\\p{XDigit}{6}(?<track>\\p{XDigit}{6})(?<sequence>\\p{XDigit}{7})");

  static Optional<ParsedMarker> in(String text) {
    Matcher found = MARKER.matcher(text);
    return found.find()
        ? Optional.of(
            new ParsedMarker(
                Integer.parseInt(found.group("track"), 16),
                Integer.parseInt(found.group("sequence"), 16)))
        : Optional.empty();
  }

  /** Returns a text's sequence number, or 0 if it has no marker. */
  static int sequenceIn(String text) {
    return in(text).map(ParsedMarker::sequence).orElse(0);
  }
}
