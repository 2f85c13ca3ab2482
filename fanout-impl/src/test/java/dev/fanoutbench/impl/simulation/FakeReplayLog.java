package dev.fanoutbench.impl.simulation;

import dev.fanoutbench.impl.core.ReplayLog;
import dev.fanoutbench.impl.format.GapReason;
import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.stream.EntryId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A replay log whose pages have random sizes, sometimes fail, and may be stale on arrival. */
final class FakeReplayLog implements ReplayLog {
  private final Scheduler scheduler;
  private final Coverage coverage;
  private final String node;
  private final FakeStream stream;
  private final FakeSource source;
  private final long typicalMicros;
  private final int maxEntries;
  private final int failurePercent;

  FakeReplayLog(
      Scheduler scheduler, Coverage coverage, String node, FakeStream stream, FakeSource source) {
    this.scheduler = scheduler;
    this.coverage = coverage;
    this.node = node;
    this.stream = stream;
    this.source = source;
    this.typicalMicros = scheduler.typicalDelayMicros();
    this.maxEntries = scheduler.oneOf(List.of(1, 3, 16, 512));
    this.failurePercent = scheduler.oneOf(List.of(0, 0, 5, 30));
  }

  @Override
  public CompletableFuture<Page> after(String cursor) {
    coverage.add(Coverage.Path.PAGE_REQUESTED);
    CompletableFuture<Page> result = new CompletableFuture<>();
    later(
        () -> {
          if (!source.isReachable() || stream.held().isEmpty() || scheduler.fails(failurePercent)) {
            coverage.add(Coverage.Path.PAGE_FAILED);
            scheduler.log("%s: the page after %s fails", node, cursor);
            var failure = new RedisFailure(RedisFailure.Kind.UNANSWERED, "no answer");
            later(() -> result.completeExceptionally(failure));
          } else {
            Page page = read(cursor);
            later(() -> answer(result, cursor, page));
          }
        });
    return result;
  }

  @Override
  public boolean isAfter(String id, String other) {
    return EntryId.isAfter(id, other);
  }

  private Page read(String cursor) {
    int from = stream.indexOf(cursor) + 1;
    List<OutboundFrame> entries = stream.read(from, scheduler.between(1, maxEntries));
    List<OutboundFrame> frames = new ArrayList<>();
    if (from == 0) {
      coverage.add(Coverage.Path.GAP_IN_PAGE);
      boolean wellFormed = cursor.matches("\\d+-\\d+");
      frames.add(
          OutboundFrame.gap(wellFormed ? stream.gapReasonFor(cursor) : GapReason.BAD_CURSOR));
    }
    frames.addAll(entries);
    boolean nothingBeyond = from + entries.size() == stream.held().size();
    return new Page(frames, nothingBeyond && (entries.isEmpty() || scheduler.chance(70)));
  }

  private void answer(CompletableFuture<Page> result, String cursor, Page page) {
    List<OutboundFrame> frames = page.frames();
    String end = frames.isEmpty() ? cursor : frames.get(frames.size() - 1).id();
    scheduler.log("%s: the page after %s ends at %s, last=%s", node, cursor, end, page.last());
    coverage.add(
        Coverage.Path.FRAME_IN_PAGE, frames.stream().filter(frame -> frame.size() > 0).count());
    Entry position = source.position(stream);
    if (stream.indexOf(end) < 0) {
      coverage.add(Coverage.Path.PAGE_REMOVED_IN_FLIGHT);
    } else if (page.last() && position != null && !position.id.equals(end)) {
      coverage.add(
          isAfter(end, position.id)
              ? Coverage.Path.LAST_PAGE_AHEAD_OF_NODE
              : Coverage.Path.LAST_PAGE_BEHIND_NODE);
    }
    result.complete(page);
  }

  private void later(Runnable task) {
    scheduler.after(scheduler.delayMicros(typicalMicros), task);
  }
}
