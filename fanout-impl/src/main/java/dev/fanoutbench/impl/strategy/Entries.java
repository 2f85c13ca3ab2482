package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.Frame;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Reply;
import java.util.List;

/** Stream entries in replies, as frames. */
final class Entries {
  private Entries() {}

  static String id(Reply entry) {
    return entry.at(0).text();
  }

  static Frame frame(Reply entry) {
    Reply data = entry.at(1).field(Keys.DATA);
    return data.isNil() ? Frame.skipped(id(entry)) : Frame.message(id(entry), data.bytes());
  }

  static List<Frame> frames(List<Reply> entries) {
    return entries.stream().map(Entries::frame).toList();
  }

  /** The entry at {@code from}, if it exists, and up to {@code more} after it. */
  static Command range(String key, String from, int more) {
    return Command.on(key, "XRANGE", key, from, "+", "COUNT", more + 1);
  }

  /**
   * Whether a reply to {@link #range} starts at the entry asked for. Trimming takes the oldest
   * entries first, so while that one exists, nothing after it was trimmed.
   */
  static boolean startsAt(List<Reply> range, String id) {
    return !range.isEmpty() && id(range.get(0)).equals(id);
  }
}
