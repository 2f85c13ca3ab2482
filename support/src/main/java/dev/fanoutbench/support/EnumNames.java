package dev.fanoutbench.support;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;

/** Enum constants as users write them: {@code STREAMS_GROUP} is {@code streams-group}. */
public final class EnumNames {
  private EnumNames() {}

  public static String of(Enum<?> constant) {
    return normalize(constant.name());
  }

  /** Returns the form in which names are compared: lower case, with hyphens. */
  public static String normalize(String name) {
    return name.strip().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static <E extends Enum<E>> E parse(Class<E> type, String name) {
    List<E> choices = List.of(type.getEnumConstants());
    return choices.stream()
        .filter(choice -> of(choice).equals(normalize(name)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "\"%s\" is not one of %s"
                        .formatted(
                            name, choices.stream().map(EnumNames::of).collect(joining(", ")))));
  }
}
