package dev.fanoutbench.impl.strategy.stream;

import dev.fanoutbench.redis.stream.IdBeforeQuery;
import java.util.function.Supplier;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanoutbench.impl.core.ReplayLog;
import dev.fanoutbench.impl.format.GapReason;
import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.impl.strategy.EntryFrames;
import dev.fanoutbench.impl.strategy.StreamInfo;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.redis.stream.PageContinuity;
import dev.fanoutbench.redis.stream.PageQuery;
import dev.fanoutbench.redis.stream.QueryRunner;
import dev.fanoutbench.redis.stream.StreamInfoQuery;
import dev.fanoutbench.support.HeapLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A room's stream, read a page at a time for clients that are behind. */
public record StreamReplayLog(QueryRunner replays, String key) implements ReplayLog {
  private static final PageQuery.Size PAGE_SIZE =
      new PageQuery.Size(512, PAGE_BYTES, HeapLimits.MAX_MESSAGE_BYTES);

  /** How far before a lost cursor {@link #near} starts, for a new master whose clock is behind. */
  private static final long CLOCK_MARGIN_MILLIS = 500;

  @Override
  public CompletableFuture<Page> after(String cursor) {
    return read(cursor, () -> fromOldest(info -> info.gapReasonFor(cursor)));
  }

  @Override
  public CompletableFuture<Page> near(String cursor) {
    return read(cursor, () -> fromShortlyBefore(cursor));
  }

  private CompletableFuture<Page> read(String cursor, Supplier<CompletableFuture<Page>> ifGone) {
    if (!EntryId.isValid(cursor)) {
      return fromOldest(info -> GapReason.BAD_CURSOR);
    }
    return replays
        .submit(new PageQuery.AfterCursor(key, cursor, PAGE_SIZE))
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
        .submit(new IdBeforeQuery(key, isEarly ? 0 : millis - CLOCK_MARGIN_MILLIS))
        .thenCompose(
            older ->
                older
                    .map(id -> List.of(OutboundFrame.gap(GapReason.RESET), OutboundFrame.skipped(id)))
                    .map(frames -> completedFuture(new Page(frames, false)))
                    .orElseGet(() -> fromOldest(info -> info.gapReasonFor(cursor))));
  }

  private CompletableFuture<Page> fromOldest(Function<StreamInfo, GapReason> reason) {
    return replays
        .submit(StreamInfoQuery.withFirstEntry(key))
        .thenApply(
            reply -> {
              StreamInfo info =
                  StreamInfo.of(reply)
                      .orElseThrow(
                          () ->
                              new RedisFailure(
                                  RedisFailure.Kind.REJECTED, "the stream is not open yet"));
              OutboundFrame first = EntryFrames.frame(info.firstEntry());
              return new Page(List.of(OutboundFrame.gap(reason.apply(info)), first), false);
            });
  }
}
