package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How a {@link Reader} reads its rooms once. Each reader has an instance of its own. */
interface Read<T extends Tap> {
  /**
   * Reads and delivers, and returns whether anything came. A room that fails is marked as needing
   * preparation.
   *
   * @param slots the rooms, in groups that may each share a command
   * @param block how long to wait in Redis; zero not to wait, as always with several groups
   */
  boolean once(Session session, List<List<T>> slots, Duration block);

  /** The words that follow XREAD, or XREADGROUP's group, up to the IDs. */
  static List<Object> options(int count, Duration block, List<? extends Tap> taps) {
    return List.of(
        List.of("COUNT", count),
        block.isZero() ? List.of() : List.of("BLOCK", block.toMillis()),
        "STREAMS",
        taps.stream().map(tap -> tap.key).toList());
  }

  /** The entries that a read returned for each room. If it failed, marks the rooms instead. */
  static <T extends Tap> Map<T, List<Reply>> entries(Reply reply, List<T> taps) {
    RedisFailure failure = reply.failure();
    if (failure != null) {
      taps.forEach(tap -> tap.readFailed(failure));
      return Map.of();
    }
    Map<String, Reply> byKey = new HashMap<>();
    reply.list().forEach(stream -> byKey.put(stream.at(0).text(), stream.at(1)));
    Map<T, List<Reply>> entries = new LinkedHashMap<>();
    for (T tap : taps) {
      Reply found = byKey.get(tap.key);
      if (found != null) {
        entries.put(tap, found.list());
      }
    }
    return entries;
  }
}
