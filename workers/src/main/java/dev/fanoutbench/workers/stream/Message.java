package dev.fanoutbench.workers.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** A job on a channel, which has no fields: key, entity and data, with a unit separator between. */
public final class Message {
  private static final String SEPARATOR = "\u001f";

  private Message() {}

  public static String of(String key, String entity, String data) {
    return String.join(SEPARATOR, key, entity, data);
  }

  /** A message from another program is all data, and has a key of its own. */
  public static Entry entry(byte[] message) {
    String[] parts = new String(message, UTF_8).split(SEPARATOR, 3);
    return new Entry(
        "",
        parts.length == 3
            ? Entry.pairsOf(Entry.KEY, parts[0], Entry.ENTITY, parts[1], Entry.DATA, parts[2])
            : Entry.pairsOf(Entry.KEY, UUID.randomUUID(), Entry.DATA, message));
  }
}
