package dev.fanoutbench.workers.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Encodes a job as a Pub/Sub message: key, entity and data, joined by a unit separator. */
public final class ChannelMessage {
  private static final String SEPARATOR = "\u001f";

  private ChannelMessage() {}

  public static String of(String key, String entity, String data) {
    return String.join(SEPARATOR, key, entity, data);
  }

  /** Decodes a message. One in another format becomes the data of a job with a random key. */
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
