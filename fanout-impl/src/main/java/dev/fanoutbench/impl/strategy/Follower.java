package dev.fanoutbench.impl.strategy;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.node.Frame;
import dev.fanoutbench.impl.node.GapReason;
import dev.fanoutbench.impl.node.Inlet;
import dev.fanoutbench.impl.node.Metrics;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.impl.stream.Continuity;
import dev.fanoutbench.impl.stream.Page;
import dev.fanoutbench.impl.stream.PageQuery;
import dev.fanoutbench.impl.stream.QueryRunner;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The node's position in one room's stream. It moves only over entries known to follow it directly,
 * or else with a gap. Thread-safe.
 */
final class Follower {
  /** Where a page has left the position. */
  enum Progress {
    CURRENT,
    BEHIND,
    /** The position's own entry is gone, so it must be verified. */
    LOST
  }

  private final Inlet room;
  private final String key;
  private final QueryRunner runner;
  private final PageQuery.Size pageSize;
  private final Gauge lag;
  private volatile @Nullable String position;
  private volatile long ordinal;
  private volatile boolean atLargeEntry;
  private volatile boolean atMessage;

  Follower(Inlet room, QueryRunner runner, Reading reading, Metrics metrics) {
    this.room = room;
    this.key = Keys.room(room.name());
    this.runner = runner;
    this.pageSize = reading.pageSize();
    this.lag = new Gauge(metrics.lagEntries);
  }

  String room() {
    return room.name();
  }

  String key() {
    return key;
  }

  /** The last entry delivered. Unknown until the first {@link #verify}. */
  @Nullable String position() {
    return position;
  }

  /** Whether the entry at the position is known to be {@link Entries#LARGE_BYTES large}. */
  boolean isAtLargeEntry() {
    return atLargeEntry;
  }

  /** Whether the entry at the position has {@code data}, so that the room is not empty. */
  boolean isAtMessage() {
    return atMessage;
  }

  /** Finds a position, or makes sure that the one held still exists. Throws if Redis fails. */
  void verify(Session session) {
    String from = position;
    if (from == null) {
      StreamInfo.ensure(session, runner, key, this::start);
      return;
    }
    Reply entry = session.call(Entries.lookUp(key, from));
    if (!entry.isTooLarge() && entry.list().isEmpty()) {
      StreamInfo.ensure(session, runner, key, info -> restart(from, info));
    }
    room.live(position);
  }

  /** Reads and delivers the next page. Never blocks. */
  CompletableFuture<Progress> readPage() {
    String from = requireNonNull(position);
    return runner
        .submit(new PageQuery.AfterCursor(key, from, pageSize))
        .thenApply(page -> deliver(from, page));
  }

  /** Delivers the entries that directly follow {@code from}, less those delivered meanwhile. */
  synchronized void advance(String from, List<Frame> frames) {
    int delivered = from.equals(position) ? 0 : indexAfterPosition(frames);
    if (delivered < frames.size()) {
      room.deliver(frames.subList(delivered, frames.size()));
      Frame last = frames.get(frames.size() - 1);
      position = last.id();
      ordinal = ordinal + frames.size() - delivered;
      atLargeEntry = last.size() > Entries.LARGE_BYTES;
      atMessage = last.size() > 0;
    }
  }

  /**
   * Samples the lag. If the position is at the stream's end and yet more entries were added than
   * delivered, XDEL or {@code XTRIM ACKED} took them from the middle, and the room gets a gap.
   */
  synchronized void compareWith(StreamInfo info) {
    if (info.lastId().equals(position) && info.lastOrdinal() > ordinal) {
      room.deliver(List.of(Frame.gap(GapReason.TRIMMED)));
      ordinal = info.lastOrdinal();
    }
    lag.set(Math.max(0, info.lastOrdinal() - ordinal));
  }

  void close() {
    lag.close();
  }

  private Progress deliver(String from, Page page) {
    if (page.continuity() == Continuity.CURSOR_GONE) {
      return Progress.LOST;
    }
    advance(from, Entries.frames(page.entries()));
    if (page.more()) {
      return Progress.BEHIND;
    }
    lag.set(0);
    return Progress.CURRENT;
  }

  private int indexAfterPosition(List<Frame> frames) {
    int index = 0;
    while (index < frames.size() && !Objects.equals(frames.get(index).id(), position)) {
      index++;
    }
    return index + 1;
  }

  /** Takes the stream's last entry as the position, and returns it. */
  private synchronized String start(StreamInfo info) {
    position = info.lastId();
    ordinal = info.lastOrdinal();
    atLargeEntry = info.replyBytes() > Entries.LARGE_BYTES;
    atMessage = Entries.isMessage(info.lastEntry());
    room.live(position);
    return info.lastId();
  }

  /** Goes on from the oldest entry, unless the position has moved. Returns the new position. */
  private synchronized String restart(String from, StreamInfo info) {
    if (from.equals(position)) {
      GapReason reason = info.firstOrdinal() > ordinal ? info.whyMissing(from) : GapReason.RESET;
      // Retention by age can take the very last entry delivered, and no other, from a quiet room.
      boolean nothingMissed = reason == GapReason.TRIMMED && info.firstOrdinal() == ordinal + 1;
      Frame first = Entries.frame(info.firstEntry());
      room.deliver(nothingMissed ? List.of(first) : List.of(Frame.gap(reason), first));
      position = info.firstId();
      ordinal = info.firstOrdinal();
      atMessage = first.size() > 0;
    }
    return requireNonNull(position);
  }
}
