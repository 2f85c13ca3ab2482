package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.Archive;
import dev.fanoutbench.impl.node.Frame;
import dev.fanoutbench.impl.node.GapReason;
import dev.fanoutbench.impl.redis.Pipeline;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.redis.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A room's stream, read a page at a time for clients that are behind. */
record StreamArchive(Pipeline replays, String key) implements Archive {

  @Override
  public CompletableFuture<Page> after(String cursor, int limit) {
    if (!EntryId.isValid(cursor)) {
      return fromOldest(info -> GapReason.BAD_CURSOR);
    }
    return replays
        .submit(Entries.range(key, cursor, limit))
        .thenCompose(
            reply -> {
              List<Reply> entries = reply.list();
              if (!Entries.startsAt(entries, cursor)) {
                return fromOldest(info -> info.whyMissing(cursor));
              }
              List<Frame> frames = Entries.frames(entries.subList(1, entries.size()));
              return CompletableFuture.completedFuture(new Page(frames, frames.size() < limit));
            });
  }

  @Override
  public boolean isAfter(String id, String other) {
    return EntryId.isAfter(id, other);
  }

  private CompletableFuture<Page> fromOldest(Function<StreamInfo, GapReason> reason) {
    return replays
        .submit(StreamInfo.command(key))
        .thenApply(
            reply -> {
              StreamInfo info = StreamInfo.of(reply);
              if (info == null) {
                throw new RedisFailure(RedisFailure.Kind.REJECTED, "the stream is not open yet");
              }
              return new Page(List.of(Frame.gap(reason.apply(info)), info.first()), false);
            });
  }
}
