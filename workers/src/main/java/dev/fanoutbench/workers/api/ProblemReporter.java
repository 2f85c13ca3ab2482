package dev.fanoutbench.workers.api;

import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Counts problems and passes them to a listener. Thread-safe. */
final class ProblemReporter {
  static final Consumer<Problem> LOGGING =
      problem -> LoggerFactory.getLogger(Worker.class).warn("{}", problem);

  /** How long an identical report is suppressed, since an outage fails every retry alike. */
  private static final Duration REPEAT_AFTER = Duration.ofSeconds(10);

  private final Consumer<Problem> listener;
  private final Map<Problem.Kind, Long> counts = new EnumMap<>(Problem.Kind.class);
  private @Nullable Problem lastOutage;
  private long lastOutageNanos;

  ProblemReporter(Consumer<Problem> listener) {
    this.listener = listener;
  }

  void add(Problem.Kind kind, String stream, String id, String detail) {
    Problem problem = new Problem(kind, stream, id, detail);
    if (countAndShouldReport(problem)) {
      Threads.reportingFailures(() -> listener.accept(problem)).run();
    }
  }

  synchronized long count(Problem.Kind kind) {
    return counts.getOrDefault(kind, 0L);
  }

  private synchronized boolean countAndShouldReport(Problem problem) {
    counts.merge(problem.kind(), 1L, Long::sum);
    if (!problem.id().isEmpty() || problem.kind() == Problem.Kind.FAILED) {
      return true;
    }
    if (problem.equals(lastOutage)
        && System.nanoTime() - lastOutageNanos < REPEAT_AFTER.toNanos()) {
      return false;
    }
    lastOutage = problem;
    lastOutageNanos = System.nanoTime();
    return true;
  }
}
