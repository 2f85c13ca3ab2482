package dev.fanoutbench.impl.core;

import dev.fanoutbench.support.Failures;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A replay log that reports repeated replay failures, which clients see only as a delay. The report
 * is cleared when a replay succeeds, or when no more are attempted. Its state belongs to one loop.
 */
final class MonitoredReplayLog implements ReplayLog {
  /** Longer than a replay's timeout, so that a lasting failure shows in every period. */
  private static final Duration PERIOD = Duration.ofMillis(2500);

  private final ReplayLog replayLog;
  private final SocketLoop loop;
  private final Consumer<@Nullable String> report;
  private @Nullable String latestFailure;
  private boolean watching;
  private boolean reported;

  /** {@code report} receives the reason for the failures, and null when they have stopped. */
  MonitoredReplayLog(ReplayLog replayLog, SocketLoop loop, Consumer<@Nullable String> report) {
    this.replayLog = replayLog;
    this.loop = loop;
    this.report = report;
  }

  @Override
  public CompletableFuture<Page> after(String cursor) {
    return monitored(replayLog.after(cursor));
  }

  @Override
  public CompletableFuture<Page> near(String cursor) {
    return monitored(replayLog.near(cursor));
  }

  private CompletableFuture<Page> monitored(CompletableFuture<Page> page) {
    Threads.whenDone(
        page,
        done -> loop.execute(this::clear),
        failure -> loop.execute(() -> failed(Failures.rootMessage(failure))));
    return page;
  }

  @Override
  public boolean isAfter(String id, String other) {
    return replayLog.isAfter(id, other);
  }

  private void failed(String reason) {
    if (watching) {
      latestFailure = reason;
    } else {
      watch();
    }
  }

  private void watch() {
    watching = true;
    latestFailure = null;
    var unused = loop.after(PERIOD, this::endPeriod);
  }

  private void endPeriod() {
    if (latestFailure == null) {
      watching = false;
      clear();
    } else {
      reported = true;
      report.accept(latestFailure);
      watch();
    }
  }

  private void clear() {
    latestFailure = null;
    if (reported) {
      reported = false;
      report.accept(null);
    }
  }
}
