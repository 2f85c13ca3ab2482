package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import java.util.List;

/** Converts the stream entries in Redis replies to frames. */
public final class EntryFrames {
  /** The size above which an entry is too costly to fetch just to check that it exists. */
  public static final int LARGE_BYTES = 64 << 10;

  private EntryFrames() {}

  public static String id(Reply entry) {
    return entry.at(0).text();
  }

  /** Returns the size of an entry's fields. A script may have replaced them with that size. */
  public static long bytes(Reply entry) {
    return entry.at(1).isNumber() ? entry.at(1).number() : entry.at(1).payloadBytes();
  }

  /** Whether an entry has {@code data}. Assumed true if a script has left out its fields. */
  public static boolean isMessage(Reply entry) {
    return entry.at(1).isNumber() || !entry.at(1).field(RoomKeys.DATA).isNil();
  }

  public static OutboundFrame frame(Reply entry) {
    if (entry.at(1).isNumber()) {
      return OutboundFrame.tooLarge(id(entry));
    }
    Reply data = entry.at(1).field(RoomKeys.DATA);
    return data.isNil()
        ? OutboundFrame.skipped(id(entry))
        : OutboundFrame.message(id(entry), data.bytes());
  }

  public static List<OutboundFrame> frames(List<Reply> entries) {
    return entries.stream().map(EntryFrames::frame).toList();
  }

  /**
   * Returns the command that fetches one entry, to check that it exists. Trimming removes the
   * oldest entries first, so while the entry exists, nothing after it was trimmed.
   */
  public static Command lookUp(String key, String id) {
    return Command.on(key, "XRANGE", key, id, id).withReplyLimit(ReadOptions.PLAIN_REPLY_BYTES);
  }
}
