package dev.fanoutbench.impl.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fanoutbench.redis.stream.EntryId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The notification that {@code hybrid} publishes for an entry: {@code ID PREVIOUS-ID TEXT}. */
public record HybridNotification(String previous, OutboundFrame frame) {
  private static final int MAX_IDS_BYTES = 2 * 42;

  /** Parses a message from the channel, or returns null if it is not a notification. */
  public static @Nullable HybridNotification parse(byte[] text) {
    String head = new String(text, 0, Math.min(text.length, MAX_IDS_BYTES), ISO_8859_1);
    String[] words = head.split(" ", 3);
    if (words.length < 3 || !EntryId.isValid(words[0])) {
      return null;
    }
    byte[] data = Arrays.copyOfRange(text, words[0].length() + words[1].length() + 2, text.length);
    return new HybridNotification(words[1], OutboundFrame.message(words[0], data));
  }
}
