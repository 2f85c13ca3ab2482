package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.Frame;
import dev.fanoutbench.impl.node.PageSize;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One XREAD over some rooms. XREAD skips trimmed entries without a word, so what it returns for a
 * room is delivered only once the entry that it started from is seen to still exist.
 */
final class StreamRead implements Read<StreamTap> {
  /** Each of these costs Redis a lookup on every read, whether or not it has news. */
  private static final int MAX_CHECKED_AHEAD = 8;

  private final PageSize pageSize;

  /** The rooms that last had entries. Their checks ride behind the read and save a round trip. */
  private List<StreamTap> busy = List.of();

  StreamRead(PageSize pageSize) {
    this.pageSize = pageSize;
  }

  @Override
  public boolean once(Session session, List<List<StreamTap>> slots, Duration block) {
    List<StreamTap> ahead = busy.stream().filter(tap -> !tap.isClosed()).toList();
    List<Command> commands = new ArrayList<>();
    slots.forEach(taps -> commands.add(read(taps, block)));
    ahead.forEach(tap -> commands.add(check(tap)));
    List<Reply> replies = session.exchange(commands, block);

    Map<StreamTap, List<Reply>> entries = new LinkedHashMap<>();
    for (int i = 0; i < slots.size(); i++) {
      entries.putAll(Read.entries(replies.get(i), slots.get(i)));
    }
    if (entries.isEmpty()) {
      return false;
    }
    busy = entries.keySet().stream().limit(MAX_CHECKED_AHEAD).toList();
    List<StreamTap> rest = entries.keySet().stream().filter(tap -> !ahead.contains(tap)).toList();
    List<Frame> read = new ArrayList<>();
    deliver(ahead, replies.subList(slots.size(), replies.size()), entries, read);
    deliver(rest, session.exchange(rest.stream().map(StreamRead::check).toList()), entries, read);
    pageSize.adapt(
        entries.values().stream().mapToInt(List::size).max().orElse(0), Frame.sizeOf(read));
    return true;
  }

  private static void deliver(
      List<StreamTap> taps,
      List<Reply> checks,
      Map<StreamTap, List<Reply>> entries,
      List<Frame> all) {
    for (int i = 0; i < taps.size(); i++) {
      StreamTap tap = taps.get(i);
      List<Reply> news = entries.get(tap);
      if (news == null) {
        continue;
      }
      if (checks.get(i).succeeded() && Entries.startsAt(checks.get(i).list(), tap.position())) {
        List<Frame> frames = Entries.frames(news);
        tap.follower.advance(tap.position(), frames);
        all.addAll(frames);
      } else {
        tap.needsPreparing();
      }
    }
  }

  private Command read(List<StreamTap> taps, Duration block) {
    return Command.on(
        taps.get(0).key,
        "XREAD",
        Read.options(pageSize.entries(), block, taps),
        taps.stream().map(StreamTap::position).toList());
  }

  private static Command check(StreamTap tap) {
    return Entries.range(tap.key, tap.position(), 0);
  }
}
