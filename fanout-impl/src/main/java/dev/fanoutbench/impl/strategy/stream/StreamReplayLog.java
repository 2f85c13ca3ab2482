package dev.fanoutbench.impl.strategy.stream;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanoutbench.impl.core.ReplayLog;
import dev.fanoutbench.impl.format.GapReason;
import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.impl.strategy.EntryFrames;
import dev.fanoutbench.impl.strategy.StreamInfo;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.redis.stream.ExistsQuery;
import dev.fanoutbench.redis.stream.IdBeforeQuery;
import dev.fanoutbench.redis.stream.PageContinuity;
import dev.fanoutbench.redis.stream.PageQuery;
import dev.fanoutbench.redis.stream.QueryRunner;
import dev.fanoutbench.redis.stream.StreamInfoQuery;
import dev.fanoutbench.support.HeapLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A room's stream, read a page at a time for clients that are behind. */
public record StreamReplayLog(QueryRunner replays, String room) implements ReplayLog {
  private static final PageQuery.Size PAGE_SIZE =
      new PageQuery.Size(512, PAGE_BYTES, HeapLimits.MAX_MESSAGE_BYTES);

  /** How far before a lost cursor {@link #near} starts, for a new master whose clock is behind. */
  private static final long CLOCK_MARGIN_MILLIS = 500;

  @Override
  public CompletableFuture<Page> after(String cursor) {
    return read(cursor, () -> fromOldest(cursor));
  }

  @Override
  public CompletableFuture<Page> near(String cursor) {
    return read(cursor, () -> fromShortlyBefore(cursor));
  }

  private CompletableFuture<Page> read(String cursor, Supplier<CompletableFuture<Page>> ifGone) {
    if (!EntryId.isValid(cursor)) {
      return info(StreamInfoQuery.withFirstEntry(key()))
          .thenApply(info -> firstEntryAfter(GapReason.BAD_CURSOR, info));
    }
    return replays
        .submit(new PageQuery.AfterCursor(key(), cursor, PAGE_SIZE))
        .thenCompose(
            page -> {
              if (page.continuity() == PageContinuity.CURSOR_GONE) {
                return ifGone.get();
              }
              List<OutboundFrame> frames = new ArrayList<>(EntryFrames.frames(page.entries()));
              if (page.continuity() == PageContinuity.UNCERTAIN && !frames.isEmpty()) {
                frames.add(0, OutboundFrame.gap(GapReason.TRIMMED));
              }
              return completedFuture(new Page(frames, !page.more()));
            });
  }

  @Override
  public boolean isAfter(String id, String other) {
    return EntryId.isAfter(id, other);
  }

  private CompletableFuture<Page> fromShortlyBefore(String cursor) {
    long millis = EntryId.millis(cursor);
    boolean isEarly = Long.compareUnsigned(millis, CLOCK_MARGIN_MILLIS) < 0;
    return replays
        .submit(new IdBeforeQuery(key(), isEarly ? 0 : millis - CLOCK_MARGIN_MILLIS))
        .thenCompose(
            older ->
                older
                    .map(
                        id ->
                            List.of(OutboundFrame.gap(GapReason.RESET), OutboundFrame.skipped(id)))
                    .map(frames -> completedFuture(new Page(frames, false)))
                    .orElseGet(() -> fromOldest(cursor)));
  }

  /** Leaves out the gap if the oldest entry is known to have directly followed the cursor's. */
  private CompletableFuture<Page> fromOldest(String cursor) {
    return info(StreamInfoQuery.withoutEntries(key()))
        .thenApply(StreamInfo::firstId)
        .thenCompose(
            firstId ->
                replays
                    .submit(new ExistsQuery(RoomKeys.trimRecord(room, cursor, firstId)))
                    .thenCompose(follows -> fromOldest(cursor, follows ? firstId : null)));
  }

  /** The first entry, which can be large, is fetched last so that it does not wait in memory. */
  private CompletableFuture<Page> fromOldest(String cursor, @Nullable String successorId) {
    return info(StreamInfoQuery.withFirstEntry(key()))
        .thenApply(
            info ->
                info.firstId().equals(successorId)
                    ? new Page(List.of(EntryFrames.frame(info.firstEntry())), false)
                    : firstEntryAfter(info.gapReasonFor(cursor), info));
  }

  private static Page firstEntryAfter(GapReason reason, StreamInfo info) {
    return new Page(
        List.of(OutboundFrame.gap(reason), EntryFrames.frame(info.firstEntry())), false);
  }

  private CompletableFuture<StreamInfo> info(StreamInfoQuery query) {
    return replays
        .submit(query)
        .thenApply(
            reply ->
                StreamInfo.of(reply)
                    .orElseThrow(
                        () ->
                            new RedisFailure(
                                RedisFailure.Kind.REJECTED, "the stream is not open yet")));
  }

  private String key() {
    return RoomKeys.room(room);
  }
}
