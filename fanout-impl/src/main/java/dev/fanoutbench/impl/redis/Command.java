package dev.fanoutbench.impl.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * One Redis command.
 *
 * @param key what decides the server on a cluster; it need not be among the words
 */
public record Command(String key, List<byte[]> words) {

  /** Words are byte arrays, collections of words, or anything else as its text. */
  public static Command on(String key, Object... words) {
    List<byte[]> encoded = new ArrayList<>(words.length);
    encode(Arrays.asList(words), encoded);
    return new Command(key, encoded);
  }

  /** A command that concerns no key. */
  public static Command of(Object... words) {
    return on("", words);
  }

  long size() {
    long size = 0;
    for (byte[] word : words) {
      size += word.length;
    }
    return size;
  }

  private static void encode(Collection<?> words, List<byte[]> into) {
    for (Object word : words) {
      if (word instanceof Collection<?> more) {
        encode(more, into);
      } else {
        into.add(word instanceof byte[] bytes ? bytes : word.toString().getBytes(UTF_8));
      }
    }
  }
}
