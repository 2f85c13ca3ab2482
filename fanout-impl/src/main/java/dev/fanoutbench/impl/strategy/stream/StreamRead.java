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
 * delivered only if the entry from which the read started still exists. While most rooms have new
 * entries, the read <i>overlaps</i> the last one, and returns that entry too. Otherwise a second
 * XREAD checks for it.
 */
final class StreamRead extends BoundedRead<StreamReadState> {
  /** The most rooms checked with a read. Each costs Redis a lookup, even with no new entries. */
  private static final int MAX_CHECKED_AHEAD = 8;

  /** An overlap costs Redis as much for every room as a check does for each with new entries. */
  private static final double MIN_DENSITY_TO_OVERLAP = 0.5;

  private static final double WEIGHT_OF_LAST_READ = 0.25;

  /** Limits on what an overlapping read fetches a second time, however long a room is silent. */
  private static final int MAX_OVERLAP_BYTES_PER_ROOM = 2 << 10;

  private static final int MAX_OVERLAP_BYTES = 256 << 10;

  /** The rooms that last had entries. Their checks share the read's round trip. */
  private final Set<StreamReadState> busy = new HashSet<>();

  private final Confirmation confirmation;

  /** The share of rooms in which a read finds entries, as a moving average. */
  private double density;

  StreamRead(int maxCount, Confirmation confirmation) {
    super(maxCount);
    this.confirmation = confirmation;
  }

  @Override
  public boolean readCurrent(
      RoutingSession session, List<List<StreamReadState>> slots, int count, Duration block) {
    int rooms = 0;
    long overlapBytes = 0;
    for (List<StreamReadState> states : slots) {
      for (StreamReadState state : states) {
        state.readFrom = requireNonNull(state.position.position());
        overlapBytes += state.position.entryBytes();
        rooms++;
      }
    }
    boolean overlaps =
        rooms > MAX_CHECKED_AHEAD
            && density > MIN_DENSITY_TO_OVERLAP
            && overlapBytes
                <= Math.min(MAX_OVERLAP_BYTES, (long) rooms * MAX_OVERLAP_BYTES_PER_ROOM);
    int found =
        overlaps
            ? readOverlapping(session, slots, count)
            : readAndCheck(session, slots, count, block);
    density += WEIGHT_OF_LAST_READ * ((double) found / rooms - density);
    return found > 0;
  }

  /** Returns the number of rooms that had entries. Sends no BLOCK. */
  private int readOverlapping(
      RoutingSession session, List<List<StreamReadState>> slots, int count) {
    List<Reply> replies =
        session.exchange(
            slots.stream()
                .map(states -> readWithStart(states, count + 1).withConfirmation(confirmation))
                .toList());
    int found = 0;
    for (int i = 0; i < slots.size(); i++) {
      Map<StreamReadState, List<Reply>> entries =
          entries(replies.get(i), slots.get(i), StreamRead::afterStart);
      entries.forEach(StreamRead::deliver);
      found += entries.size();
    }
    return found;
  }

  /** Returns the number of rooms that had entries. */
  private int readAndCheck(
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
    int found = entries.size();
    List<Reply> checks = replies.subList(slots.size(), replies.size());
    if (found == 0) {
      if (checks.stream().anyMatch(Reply::isTooLarge)) {
        busy.clear(); // The same check would close the connection after every read.
      }
      return 0;
    }
    busy.clear();
    entries.keySet().stream().limit(MAX_CHECKED_AHEAD).forEach(busy::add);
    deliverChecked(ahead, checks, entries);
    for (StreamReadState state : List.copyOf(entries.keySet())) {
      if (state.position.isAtLargeEntry()) {
        markBehind(state); // A page checks the position without fetching its entry.
        entries.remove(state);
      }
    }
    if (!entries.isEmpty()) {
      List<List<StreamReadState>> rest = select(slots, entries::containsKey);
      deliverChecked(
          rest, session.exchange(rest.stream().map(StreamRead::check).toList()), entries);
    }
    return found;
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
  private void deliverChecked(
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
        } else if (first == null || !isStart(state, first.at(0))) {
          state.requestPreparation();
        } else {
          deliver(state, newEntries);
        }
      }
    }
  }

  private static void deliver(StreamReadState state, List<Reply> entries) {
    state.position.advance(state.readFrom, entries);
  }

  /** Returns the new entries of an overlapping read. If its start is gone, there are none. */
  private static List<Reply> afterStart(StreamReadState state, List<Reply> entries) {
    if (isStart(state, entries.get(0))) {
      return entries.subList(1, entries.size());
    }
    state.requestPreparation();
    return List.of();
  }

  private static boolean isStart(StreamReadState state, Reply entry) {
    return EntryFrames.id(entry).equals(state.readFrom);
  }

  private static Command read(List<StreamReadState> states, int count, Duration block) {
    List<String> positions = states.stream().map(state -> state.readFrom).toList();
    return command(List.of("XREAD"), count, block, states, positions);
  }

  /** Reads each room from the entry at its position or, if that is gone, from the next. */
  private static Command readWithStart(List<StreamReadState> states, int count) {
    List<String> before = states.stream().map(state -> EntryId.before(state.readFrom)).toList();
    return command(List.of("XREAD"), count, Duration.ZERO, states, before);
  }

  private static Command check(List<StreamReadState> states) {
    return readWithStart(states, 1);
  }
}
