package dev.fanoutbench.impl.strategy;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanoutbench.impl.node.Archive;
import dev.fanoutbench.impl.node.Frame;
import dev.fanoutbench.impl.node.GapReason;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.stream.Continuity;
import dev.fanoutbench.impl.stream.InfoQuery;
import dev.fanoutbench.impl.stream.PageQuery;
import dev.fanoutbench.impl.stream.QueryRunner;
import dev.fanoutbench.impl.support.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A room's stream, read a page at a time for clients that are behind. */
record StreamArchive(QueryRunner replays, String key) implements Archive {
  private static final PageQuery.Size PAGE_SIZE =
      new PageQuery.Size(512, PAGE_BYTES, Memory.MAX_MESSAGE_BYTES);

  @Override
  public CompletableFuture<Page> after(String cursor) {
    if (!EntryId.isValid(cursor)) {
      return fromOldest(info -> GapReason.BAD_CURSOR);
    }
    return replays
        .submit(new PageQuery.AfterCursor(key, cursor, PAGE_SIZE))
        .thenCompose(
            page -> {
              if (page.continuity() == Continuity.CURSOR_GONE) {
                return fromOldest(info -> info.whyMissing(cursor));
              }
              List<Frame> frames = new ArrayList<>(Entries.frames(page.entries()));
              if (page.continuity() == Continuity.UNCERTAIN && !frames.isEmpty()) {
                frames.add(0, Frame.gap(GapReason.TRIMMED));
              }
              return completedFuture(new Page(frames, !page.more()));
            });
  }

  @Override
  public boolean isAfter(String id, String other) {
    return EntryId.isAfter(id, other);
  }

  private CompletableFuture<Page> fromOldest(Function<StreamInfo, GapReason> reason) {
    return replays
        .submit(InfoQuery.withFirstEntry(key))
        .thenApply(
            reply -> {
              StreamInfo info =
                  StreamInfo.of(reply)
                      .orElseThrow(
                          () ->
                              new RedisFailure(
                                  RedisFailure.Kind.REJECTED, "the stream is not open yet"));
              Frame first = Entries.frame(info.firstEntry());
              return new Page(List.of(Frame.gap(reason.apply(info)), first), false);
            });
  }
}
