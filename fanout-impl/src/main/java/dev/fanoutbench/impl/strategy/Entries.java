package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.Frame;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Reply;
import java.util.List;

/** Stream entries in replies, as frames. */
final class Entries {
  /** An entry of more than this is too costly to fetch just to see that it exists. */
  static final int LARGE_BYTES = 64 << 10;

  private Entries() {}

  static String id(Reply entry) {
    return entry.at(0).text();
  }

  /** The size of an entry's fields, which a script may have put in their place. */
  static long bytes(Reply entry) {
    return entry.at(1).isNumber() ? entry.at(1).number() : entry.at(1).payloadBytes();
  }

  /** Whether an entry has {@code data}, as one whose fields a script has left out may. */
  static boolean isMessage(Reply entry) {
    return entry.at(1).isNumber() || !entry.at(1).field(Keys.DATA).isNil();
  }

  static Frame frame(Reply entry) {
    if (entry.at(1).isNumber()) {
      return Frame.tooLarge(id(entry));
    }
    Reply data = entry.at(1).field(Keys.DATA);
    return data.isNil() ? Frame.skipped(id(entry)) : Frame.message(id(entry), data.bytes());
  }

  static List<Frame> frames(List<Reply> entries) {
    return entries.stream().map(Entries::frame).toList();
  }

  /**
   * Fetches one entry, to see whether it exists. Trimming takes the oldest entries first, so while
   * it does, nothing after it was trimmed.
   */
  static Command lookUp(String key, String id) {
    return Command.on(key, "XRANGE", key, id, id).withReplyLimit(Reading.PLAIN_REPLY_BYTES);
  }
}
