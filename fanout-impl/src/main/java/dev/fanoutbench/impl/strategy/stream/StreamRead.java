package dev.fanoutbench.impl.strategy.stream;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.strategy.BoundedRead;
import dev.fanoutbench.impl.strategy.EntryFrames;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Confirmation;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.EntryId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * One XREAD over some rooms. XREAD silently skips trimmed entries, so a room's entries are
 * delivered only after a check that the entry from which the read started still exists.
 */
final class StreamRead extends BoundedRead<StreamReadState> {
  /** The most rooms checked with a read. Each costs Redis a lookup, even with no new entries. */
  private static final int MAX_CHECKED_AHEAD = 8;

  /** The rooms that last had entries. Their checks share the read's round trip. */
  private final Set<StreamReadState> busy = new HashSet<>();

  private final Confirmation confirmation;

  StreamRead(int maxCount, Confirmation confirmation) {
    super(maxCount);
    this.confirmation = confirmation;
  }

  @Override
  public boolean readCurrent(
      RoutingSession session, List<List<StreamReadState>> slots, int count, Duration block) {
    List<List<StreamReadState>> ahead =
        select(slots, state -> busy.contains(state) && !state.position.isAtLargeEntry());
    List<Command> commands = new ArrayList<>();
    slots.forEach(
        states -> commands.add(read(states, count, block).withConfirmation(confirmation)));
    ahead.forEach(states -> commands.add(check(states)));
    List<Reply> replies = session.exchange(commands, block);

    Map<StreamReadState, List<Reply>> entries = new LinkedHashMap<>();
    for (int i = 0; i < slots.size(); i++) {
      entries.putAll(entries(replies.get(i), slots.get(i)));
    }
    List<Reply> checks = replies.subList(slots.size(), replies.size());
    if (entries.isEmpty()) {
      if (checks.stream().anyMatch(Reply::isTooLarge)) {
        busy.clear(); // The same check would close the connection after every read.
      }
      return false;
    }
    busy.clear();
    entries.keySet().stream().limit(MAX_CHECKED_AHEAD).forEach(busy::add);
    deliver(ahead, checks, entries);
    for (StreamReadState state : List.copyOf(entries.keySet())) {
      if (state.position.isAtLargeEntry()) {
        markBehind(state); // A page checks the position without fetching its entry.
        entries.remove(state);
      }
    }
    if (!entries.isEmpty()) {
      List<List<StreamReadState>> rest = select(slots, entries::containsKey);
      deliver(rest, session.exchange(rest.stream().map(StreamRead::check).toList()), entries);
    }
    return true;
  }

  @Override
  public void forget(StreamReadState state) {
    super.forget(state);
    busy.remove(state);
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

  /** Takes the checked rooms out of {@code entries}, and delivers for those that have passed. */
  private void deliver(
      List<List<StreamReadState>> slots,
      List<Reply> checks,
      Map<StreamReadState, List<Reply>> entries) {
    for (int i = 0; i < slots.size(); i++) {
      Reply check = checks.get(i);
      Map<String, Reply> found = check.succeeded() ? entriesByKey(check) : Map.of();
      for (StreamReadState state : slots.get(i)) {
        List<Reply> newEntries = entries.remove(state);
        if (newEntries == null) {
          continue;
        }
        Reply first = found.get(state.key);
        if (!check.succeeded()) {
          failed(state, check);
        } else if (first == null || !EntryFrames.id(first.at(0)).equals(state.readFrom)) {
          state.requestPreparation();
        } else {
          state.position.advance(state.readFrom, EntryFrames.frames(newEntries));
        }
      }
    }
  }

  private static Command read(List<StreamReadState> states, int count, Duration block) {
    List<String> positions = new ArrayList<>(states.size());
    for (StreamReadState state : states) {
      state.readFrom = requireNonNull(state.position.position());
      positions.add(state.readFrom);
    }
    return command(List.of("XREAD"), count, block, states, positions);
  }

  /** Fetches for each room the entry from which its read started or, if that is gone, the next. */
  private static Command check(List<StreamReadState> states) {
    List<String> before = states.stream().map(state -> EntryId.before(state.readFrom)).toList();
    return command(List.of("XREAD"), 1, Duration.ZERO, states, before);
  }
}
