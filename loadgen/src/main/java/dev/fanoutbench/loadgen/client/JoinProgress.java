package dev.fanoutbench.loadgen.client;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.SetupStep;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** The first steps of set-up: callers connect, and are subscribed. */
public final class JoinProgress {
  /** Keeps the first calls within the nodes' accept queues. */
  private static final Duration INTERVAL = Duration.ofNanos(200_000);

  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** A server that was ready and refuses this often will not change its mind. */
  private static final int MAX_FAILURES = 8;

  /**
   * Why somebody is not subscribed.
   *
   * @param step the furthest that any of its calls came
   */
  public record Problem(SetupStep step, int failures, String cause, String lastFrames) {}

  private JoinProgress() {}

  /** How long so many clients take to make their first calls, however many shards have them. */
  public static Duration timeFor(int clients) {
    return INTERVAL.multipliedBy(clients);
  }

  /** Returns when none of {@code total} callers has trouble. */
  public static void await(int total, String callers, Supplier<List<Problem>> problems)
      throws SetupException, InterruptedException {
    Polling.until(
        TIMEOUT.plus(timeFor(total)),
        () -> problems.get().stream().allMatch(each -> each.failures >= MAX_FAILURES));
    List<Problem> left = problems.get();
    if (!left.isEmpty()) {
      Problem first = left.get(0);
      throw first.step.failed(
          "%d of %d %s are not subscribed: %s%nThe last frames of one:%s"
              .formatted(left.size(), total, callers, first.cause, first.lastFrames));
    }
  }
}
