package dev.fanoutbench.workers.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** A job on a channel, which has no fields: key, entity and data, with a unit separator between. */
public final class ChannelMessage {
  private static final String SEPARATOR = "\u001f";

  private ChannelMessage() {}

  public static String of(String key, String entity, String data) {
    return String.join(SEPARATOR, key, entity, data);
  }

  /** A message from another program is all data, and has a key of its own. */
  public static StreamEntry entry(byte[] message) {
    String[] parts = new String(message, UTF_8).split(SEPARATOR, 3);
    return new StreamEntry(
        "",
        parts.length == 3
            ? StreamEntry.pairsOf(
                StreamEntry.KEY, parts[0], StreamEntry.ENTITY, parts[1], StreamEntry.DATA, parts[2])
            : StreamEntry.pairsOf(StreamEntry.KEY, UUID.randomUUID(), StreamEntry.DATA, message));
  }
}
