package dev.fanoutbench.impl.strategy.stream;

import static java.util.Objects.requireNonNull;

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
 * One XREAD over some rooms. XREAD silently skips trimmed entries, so a room's entries are
 * delivered only after a check that the entry from which the read started still exists.
 */
final class StreamRead extends BoundedRead<StreamReadState> {
  /** The most checks pipelined with a read. Each costs Redis a lookup, even with no new entries. */
  private static final int MAX_CHECKED_AHEAD = 8;

  /** The rooms that last had entries. Their checks share the read's round trip. */
  private List<StreamReadState> busy = List.of();

  StreamRead(int maxCount) {
    super(maxCount);
  }

  @Override
  public boolean readCurrent(
      RoutingSession session, List<List<StreamReadState>> slots, int count, Duration block) {
    List<StreamReadState> ahead =
        busy.stream()
            .filter(state -> !state.isClosed() && !state.position.isAtLargeEntry())
            .toList();
    List<Command> commands = new ArrayList<>();
    slots.forEach(states -> commands.add(read(states, count, block)));
    ahead.forEach(state -> commands.add(check(state)));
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
    for (StreamReadState state : entries.keySet()) {
      if (state.position.isAtLargeEntry()) {
        markBehind(state); // A page checks the position without fetching its entry.
      } else if (!ahead.contains(state)) {
        rest.add(state);
      }
    }
    deliver(ahead, checks, entries);
    deliver(rest, session.exchange(rest.stream().map(StreamRead::check).toList()), entries);
    return true;
  }

  @Override
  public void forget(StreamReadState state) {
    super.forget(state);
    if (busy.contains(state)) {
      busy = List.of();
    }
  }

  @Override
  public CompletableFuture<Boolean> readPage(StreamReadState state) {
    return state
        .position
        .readPage()
        .thenApply(
            progress -> {
              if (progress == StreamPosition.Progress.LOST) {
                state.requestPreparation();
              }
              return progress != StreamPosition.Progress.CURRENT;
            });
  }

  private void deliver(
      List<StreamReadState> states, List<Reply> checks, Map<StreamReadState, List<Reply>> entries) {
    for (int i = 0; i < states.size(); i++) {
      StreamReadState state = states.get(i);
      List<Reply> newEntries = entries.get(state);
      if (newEntries == null) {
        continue;
      }
      if (!checks.get(i).succeeded()) {
        failed(state, checks.get(i));
      } else if (checks.get(i).list().isEmpty()) {
        state.requestPreparation();
      } else {
        state.position.advance(state.readFrom, EntryFrames.frames(newEntries));
      }
    }
  }

  private static Command read(List<StreamReadState> states, int count, Duration block) {
    states.forEach(state -> state.readFrom = requireNonNull(state.position.position()));
    List<String> positions = states.stream().map(state -> state.readFrom).toList();
    return command(List.of("XREAD"), count, block, states, positions);
  }

  private static Command check(StreamReadState state) {
    return EntryFrames.lookUp(state.key, state.readFrom);
  }
}
