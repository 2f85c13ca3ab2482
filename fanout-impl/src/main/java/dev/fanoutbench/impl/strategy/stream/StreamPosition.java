package dev.fanoutbench.impl.strategy.stream;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.format.GapReason;
import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.impl.strategy.EntryFrames;
import dev.fanoutbench.impl.strategy.ReadOptions;
import dev.fanoutbench.impl.strategy.RoomGauge;
import dev.fanoutbench.impl.strategy.StreamInfo;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.PageContinuity;
import dev.fanoutbench.redis.stream.PageQuery;
import dev.fanoutbench.redis.stream.QueryRunner;
import dev.fanoutbench.redis.stream.StreamPage;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The node's position in one room's stream. It advances only over entries known to follow it
 * directly, or else with a gap. Thread-safe.
 */
public final class StreamPosition {
  /** The state of the position after a page was read. */
  public enum Progress {
    CURRENT,
    BEHIND,
    /** The entry at the position is gone, so the position must be verified. */
    LOST
  }

  private final RoomListener room;
  private final String key;
  private final QueryRunner runner;
  private final PageQuery.Size pageSize;
  private final RoomGauge lag;
  private volatile @Nullable String position;
  private volatile long ordinal;
  private volatile long entryBytes;
  private volatile boolean atMessage;

  public StreamPosition(
      RoomListener room, QueryRunner runner, ReadOptions options, NodeMetrics metrics) {
    this.room = room;
    this.key = RoomKeys.room(room.name());
    this.runner = runner;
    this.pageSize = options.pageSize();
    this.lag = new RoomGauge(metrics.lagEntries);
  }

  String room() {
    return room.name();
  }

  public String key() {
    return key;
  }

  /** Returns the ID of the last entry delivered, or null before the first {@link #verify}. */
  public @Nullable String position() {
    return position;
  }

  /** Whether the entry at the position is known to be {@link EntryFrames#LARGE_BYTES large}. */
  boolean isAtLargeEntry() {
    return entryBytes > EntryFrames.LARGE_BYTES;
  }

  /**
   * Returns the size of the entry at the position. At the start, it adds that of the first entry.
   */
  long entryBytes() {
    return entryBytes;
  }

  /** Whether the entry at the position has {@code data}, so that the room is not empty. */
  boolean isAtMessage() {
    return atMessage;
  }

  /** Sets the first position, or checks that the current one exists. Throws if Redis fails. */
  public void verify(RoutingSession session) {
    String from = position;
    if (from == null) {
      StreamInfo.ensure(session, runner, key, this::start);
      return;
    }
    Reply entry = session.call(EntryFrames.lookUp(key, from));
    if (!entry.isTooLarge() && entry.list().isEmpty()) {
      StreamInfo.ensure(session, runner, key, info -> restart(from, info));
    }
    room.live(position);
  }

  /** Reads and delivers the next page. Never blocks. */
  public CompletableFuture<Progress> readPage() {
    return readPage(runner::submit);
  }

  /** Like {@link #readPage()}, and faster where only an entry or two are new. */
  CompletableFuture<Progress> readShortPage() {
    return readPage(isAtLargeEntry() ? runner::submit : runner::submitShort);
  }

  private CompletableFuture<Progress> readPage(
      Function<PageQuery.AfterCursor, CompletableFuture<StreamPage>> submit) {
    String from = requireNonNull(position);
    return submit
        .apply(new PageQuery.AfterCursor(key, from, pageSize))
        .thenApply(page -> deliver(from, page));
  }

  /** Delivers the entries that directly follow {@code from}, except those delivered meanwhile. */
  void advance(String from, List<Reply> entries) {
    if (!entries.isEmpty()) {
      advance(
          from, EntryFrames.frames(entries), EntryFrames.bytes(entries.get(entries.size() - 1)));
    }
  }

  /** Delivers the notified entry that directly follows {@code from}, unless it has been already. */
  public void advance(String from, OutboundFrame frame) {
    advance(from, List.of(frame), frame.size());
  }

  private synchronized void advance(String from, List<OutboundFrame> frames, long lastEntryBytes) {
    int delivered = from.equals(position) ? 0 : indexAfterPosition(frames);
    if (delivered < frames.size()) {
      room.deliver(frames.subList(delivered, frames.size()));
      OutboundFrame last = frames.get(frames.size() - 1);
      position = last.id();
      ordinal = ordinal + frames.size() - delivered;
      entryBytes = lastEntryBytes;
      atMessage = last.size() > 0;
    }
  }

  /**
   * Samples the lag. If the position is at the stream's end but more entries were added than
   * delivered, XDEL or {@code XTRIM ACKED} removed some from the middle, and the room gets a gap.
   */
  synchronized void compareWith(StreamInfo info) {
    if (info.lastId().equals(position) && info.lastOrdinal() > ordinal) {
      room.deliver(List.of(OutboundFrame.gap(GapReason.TRIMMED)));
      ordinal = info.lastOrdinal();
    }
    lag.set(Math.max(0, info.lastOrdinal() - ordinal));
  }

  public void close() {
    lag.close();
  }

  private Progress deliver(String from, StreamPage page) {
    if (page.continuity() == PageContinuity.CURSOR_GONE) {
      return Progress.LOST;
    }
    advance(from, page.entries());
    if (page.more()) {
      return Progress.BEHIND;
    }
    lag.set(0);
    return Progress.CURRENT;
  }

  private int indexAfterPosition(List<OutboundFrame> frames) {
    int index = 0;
    while (index < frames.size() && !Objects.equals(frames.get(index).id(), position)) {
      index++;
    }
    return index + 1;
  }

  /** Takes the stream's last entry as the position, and returns it. */
  synchronized String start(StreamInfo info) {
    position = info.lastId();
    ordinal = info.lastOrdinal();
    entryBytes = info.replyBytes();
    atMessage = EntryFrames.isMessage(info.lastEntry());
    room.live(position);
    return info.lastId();
  }

  /** Restarts at the oldest entry, unless the position has moved. Returns the new position. */
  private synchronized String restart(String from, StreamInfo info) {
    if (from.equals(position)) {
      GapReason reason = info.firstOrdinal() > ordinal ? info.gapReasonFor(from) : GapReason.RESET;
      // In a quiet room, retention by age can trim the last entry delivered and no later one.
      boolean nothingMissed = reason == GapReason.TRIMMED && info.firstOrdinal() == ordinal + 1;
      OutboundFrame first = EntryFrames.frame(info.firstEntry());
      room.deliver(nothingMissed ? List.of(first) : List.of(OutboundFrame.gap(reason), first));
      position = info.firstId();
      ordinal = info.firstOrdinal();
      entryBytes = EntryFrames.bytes(info.firstEntry());
      atMessage = first.size() > 0;
    }
    return requireNonNull(position);
  }
}
