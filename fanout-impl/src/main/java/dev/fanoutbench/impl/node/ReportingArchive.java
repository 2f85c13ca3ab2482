package dev.fanoutbench.impl.node;

import dev.fanoutbench.impl.support.Failures;
import dev.fanoutbench.impl.support.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An archive that reports when its replays keep failing, which clients only see as a wait. The
 * report ends with a replay that succeeds, or when none is tried any more. Its state belongs to one
 * loop.
 */
final class ReportingArchive implements Archive {
  /** Longer than a replay takes to time out, so that each period sees a failure that goes on. */
  private static final Duration PERIOD = Duration.ofMillis(2500);

  private final Archive archive;
  private final Loop loop;
  private final Consumer<@Nullable String> report;
  private @Nullable String latestFailure;
  private boolean watching;
  private boolean reported;

  /** {@code report} is given the reason, and null when that is over. */
  ReportingArchive(Archive archive, Loop loop, Consumer<@Nullable String> report) {
    this.archive = archive;
    this.loop = loop;
    this.report = report;
  }

  @Override
  public CompletableFuture<Page> after(String cursor) {
    CompletableFuture<Page> page = archive.after(cursor);
    Threads.whenDone(
        page,
        done -> loop.execute(this::clear),
        failure -> loop.execute(() -> failed(Failures.rootMessage(failure))));
    return page;
  }

  @Override
  public boolean isAfter(String id, String other) {
    return archive.isAfter(id, other);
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
