package dev.fanoutbench.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * One Redis command.
 *
 * @param key what decides the server on a cluster; it need not be among the words
 * @param replyLimitBytes see {@link #withReplyLimit}; zero for none
 */
public record Command(String key, List<byte[]> words, long replyLimitBytes) {

  /** Words are byte arrays, collections of words, or anything else as its text. */
  public static Command on(String key, Object... words) {
    List<byte[]> encoded = new ArrayList<>(words.length);
    encode(Arrays.asList(words), encoded);
    return new Command(key, encoded, 0);
  }

  /** A command that concerns no key. */
  public static Command of(Object... words) {
    return on("", words);
  }

  /**
   * Limits the replies of the whole round trip in which this command travels. Past the limit the
   * connection is closed, and the unanswered commands fail as {@link Reply#isTooLarge too large}.
   */
  public Command withReplyLimit(long bytes) {
    return new Command(key, words, bytes);
  }

  /** The limit on the replies of a round trip: the highest that any of its commands has. */
  public static long replyLimitOf(List<Command> commands) {
    long highest = 0;
    for (Command command : commands) {
      highest = Math.max(highest, command.replyLimitBytes);
    }
    return highest == 0 ? Long.MAX_VALUE : highest;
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
