package dev.fanoutbench.impl.strategy.stream;

import dev.fanoutbench.impl.strategy.BoundedRead;
import dev.fanoutbench.impl.strategy.EntryFrames;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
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
final class StreamRead extends BoundedRead<StreamReadState> {
  /** Each of these costs Redis a lookup on every read, whether or not it has news. */
  private static final int MAX_CHECKED_AHEAD = 8;

  /** The rooms that last had entries. Their checks ride behind the read and save a round trip. */
  private List<StreamReadState> busy = List.of();

  StreamRead(int maxCount) {
    super(maxCount);
  }

  @Override
  public boolean readCurrent(
      RoutingSession session, List<List<StreamReadState>> slots, int count, Duration block) {
    List<StreamReadState> ahead =
        busy.stream().filter(tap -> !tap.isClosed() && !tap.position.isAtLargeEntry()).toList();
    List<Command> commands = new ArrayList<>();
    slots.forEach(taps -> commands.add(read(taps, count, block)));
    ahead.forEach(tap -> commands.add(check(tap)));
    List<Reply> replies = session.exchange(commands, block);

    Map<StreamReadState, List<Reply>> entries = new LinkedHashMap<>();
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
    List<StreamReadState> rest = new ArrayList<>();
    for (StreamReadState tap : entries.keySet()) {
      if (tap.position.isAtLargeEntry()) {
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
  public CompletableFuture<Boolean> readPage(StreamReadState tap) {
    return tap.position
        .readPage()
        .thenApply(
            progress -> {
              if (progress == StreamPosition.Progress.LOST) {
                tap.needsPreparing();
              }
              return progress != StreamPosition.Progress.CURRENT;
            });
  }

  private void deliver(
      List<StreamReadState> taps, List<Reply> checks, Map<StreamReadState, List<Reply>> entries) {
    for (int i = 0; i < taps.size(); i++) {
      StreamReadState tap = taps.get(i);
      List<Reply> news = entries.get(tap);
      if (news == null) {
        continue;
      }
      if (!checks.get(i).succeeded()) {
        failed(tap, checks.get(i));
      } else if (checks.get(i).list().isEmpty()) {
        tap.needsPreparing();
      } else {
        tap.position.advance(tap.position(), EntryFrames.frames(news));
      }
    }
  }

  private static Command read(List<StreamReadState> taps, int count, Duration block) {
    List<String> positions = taps.stream().map(StreamReadState::position).toList();
    return command(List.of("XREAD"), count, block, taps, positions);
  }

  private static Command check(StreamReadState tap) {
    return EntryFrames.lookUp(tap.key, tap.position());
  }
}
