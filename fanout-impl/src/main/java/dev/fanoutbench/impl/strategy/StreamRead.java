package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * One XREAD over some rooms. XREAD skips trimmed entries without a word, so what it returns for a
 * room is delivered only once the entry that it started from is seen to still exist.
 */
final class StreamRead extends BoundedRead<StreamTap> {
  /** Each of these costs Redis a lookup on every read, whether or not it has news. */
  private static final int MAX_CHECKED_AHEAD = 8;

  /** The rooms that last had entries. Their checks ride behind the read and save a round trip. */
  private List<StreamTap> busy = List.of();

  StreamRead(int maxCount) {
    super(maxCount);
  }

  @Override
  boolean readCurrent(Session session, List<List<StreamTap>> slots, int count, Duration block) {
    List<StreamTap> ahead =
        busy.stream().filter(tap -> !tap.isClosed() && !tap.follower.isAtLargeEntry()).toList();
    List<Command> commands = new ArrayList<>();
    slots.forEach(taps -> commands.add(read(taps, count, block)));
    ahead.forEach(tap -> commands.add(check(tap)));
    List<Reply> replies = session.exchange(commands, block);

    Map<StreamTap, List<Reply>> entries = new LinkedHashMap<>();
    for (int i = 0; i < slots.size(); i++) {
      entries.putAll(entries(replies.get(i), slots.get(i)));
    }
    List<Reply> checks = replies.subList(slots.size(), replies.size());
    if (entries.isEmpty()) {
      if (checks.stream().anyMatch(Reply::isTooLarge)) {
        busy = List.of(); // The same check would close the connection after every read.
      }
      return false;
    }
    busy = entries.keySet().stream().limit(MAX_CHECKED_AHEAD).toList();
    List<StreamTap> rest = new ArrayList<>();
    for (StreamTap tap : entries.keySet()) {
      if (tap.follower.isAtLargeEntry()) {
        markBehind(tap); // A page checks the position without fetching its entry.
      } else if (!ahead.contains(tap)) {
        rest.add(tap);
      }
    }
    deliver(ahead, checks, entries);
    deliver(rest, session.exchange(rest.stream().map(StreamRead::check).toList()), entries);
    return true;
  }

  @Override
  CompletableFuture<Boolean> readPage(StreamTap tap) {
    return tap.follower
        .readPage()
        .thenApply(
            progress -> {
              if (progress == Follower.Progress.LOST) {
                tap.needsPreparing();
              }
              return progress != Follower.Progress.CURRENT;
            });
  }

  private void deliver(
      List<StreamTap> taps, List<Reply> checks, Map<StreamTap, List<Reply>> entries) {
    for (int i = 0; i < taps.size(); i++) {
      StreamTap tap = taps.get(i);
      List<Reply> news = entries.get(tap);
      if (news == null) {
        continue;
      }
      if (!checks.get(i).succeeded()) {
        failed(tap, checks.get(i));
      } else if (checks.get(i).list().isEmpty()) {
        tap.needsPreparing();
      } else {
        tap.follower.advance(tap.position(), Entries.frames(news));
      }
    }
  }

  private static Command read(List<StreamTap> taps, int count, Duration block) {
    List<String> positions = taps.stream().map(StreamTap::position).toList();
    return command(List.of("XREAD"), count, block, taps, positions);
  }

  private static Command check(StreamTap tap) {
    return Entries.lookUp(tap.key, tap.position());
  }
}
