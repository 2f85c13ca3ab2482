package dev.fanoutbench.redis;

import java.util.Optional;

/** The part of a key in braces, which alone decides its slot on a cluster. */
public final class HashTag {
  private HashTag() {}

  public static Optional<String> of(String key) {
    int open = key.indexOf('{');
    int close = key.indexOf('}', open + 1);
    return open >= 0 && close > open + 1
        ? Optional.of(key.substring(open + 1, close))
        : Optional.empty();
  }
}
