package dev.fanoutbench.testbed.protocol;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.Set;
import java.util.stream.Stream;

/** Values that no result or message may show. */
public record Secrets(Set<String> values) {
  public static final Secrets NONE = new Secrets(Set.of());

  /** Anything shorter is no secret, and hiding it would garble every number. */
  private static final int MIN_CHARS = 4;

  public Secrets {
    values = values.stream().filter(value -> value.length() >= MIN_CHARS).collect(toSet());
  }

  public Secrets and(Collection<String> more) {
    return new Secrets(Stream.concat(values.stream(), more.stream()).collect(toSet()));
  }

  public String hide(String text) {
    return values.stream()
        .sorted(comparingInt(String::length).reversed())
        .reduce(text, (sofar, secret) -> sofar.replace(secret, "***"));
  }

  @Override
  public String toString() {
    return values.size() + " secrets";
  }
}
