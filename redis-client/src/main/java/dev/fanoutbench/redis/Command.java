package dev.fanoutbench.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * One Redis command.
 *
 * @param key the key by which a cluster command is routed; it need not be an argument
 * @param replyLimitBytes see {@link #withReplyLimit}; zero for no limit
 */
public record Command(
    String key, List<byte[]> words, long replyLimitBytes, Confirmation confirmation) {

  /** Builds a command. Byte arrays are sent as is, collections flattened, and the rest as text. */
  public static Command on(String key, Object... words) {
    return new Command(key, encode(words), 0, Confirmation.NONE);
  }

  /** Encodes words as {@link #on} does, for those that many commands share. */
  public static List<byte[]> encode(Object... words) {
    List<byte[]> encoded = new ArrayList<>();
    encodeInto(Arrays.asList(words), encoded);
    return encoded;
  }

  /** Builds a command that has no key. */
  public static Command of(Object... words) {
    return on("", words);
  }

  /**
   * Returns a copy that limits the replies of its whole round trip. Past the limit the connection
   * is closed, and the unanswered commands fail as {@link Reply#isTooLarge too large}.
   */
  public Command withReplyLimit(long bytes) {
    return new Command(key, words, bytes, confirmation);
  }

  /** Returns a copy that succeeds only once replicas have confirmed it. */
  public Command withConfirmation(Confirmation wanted) {
    return new Command(key, words, replyLimitBytes, wanted);
  }

  /** Returns the reply limit of a round trip: the highest limit among its commands. */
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

  private static void encodeInto(Collection<?> words, List<byte[]> into) {
    for (Object word : words) {
      // The two classes come first, since failing to be an interface is slow to test.
      if (word instanceof byte[] bytes) {
        into.add(bytes);
      } else if (word instanceof String text) {
        into.add(text.getBytes(UTF_8));
      } else if (word instanceof Collection<?> more) {
        encodeInto(more, into);
      } else {
        into.add(word.toString().getBytes(UTF_8));
      }
    }
  }
}
