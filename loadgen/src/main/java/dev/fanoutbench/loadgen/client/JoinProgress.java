package dev.fanoutbench.loadgen.client;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.SetupStep;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Waits during set-up for subscribers or publishers to connect and be subscribed. */
public final class JoinProgress {
  /** The time between first connects, which keeps them within the nodes' accept queues. */
  private static final Duration INTERVAL = Duration.ofNanos(200_000);

  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** Set-up gives up on a client after this many failed attempts, since the server was ready. */
  private static final int MAX_FAILURES = 8;

  /**
   * Why a client is not subscribed.
   *
   * @param step the furthest step that any of its attempts reached
   */
  public record Problem(
      SetupStep step, int failures, String cause, FrameTrace.LastFrames lastFrames) {}

  private JoinProgress() {}

  /** Returns how long this many clients take to start connecting, however they are sharded. */
  public static Duration rampUpTime(int clients) {
    return INTERVAL.multipliedBy(clients);
  }

  /** Waits until {@code problems} is empty, or throws. {@code role} names the clients in errors. */
  public static void await(int total, String role, Supplier<List<Problem>> problems)
      throws SetupException, InterruptedException {
    Polling.whileProgressing(
        TIMEOUT.plus(rampUpTime(total)),
        () -> problems.get().stream().filter(each -> each.failures < MAX_FAILURES).count());
    List<Problem> remaining = problems.get();
    if (!remaining.isEmpty()) {
      Problem first = remaining.get(0);
      throw first.step.failed(
          "%d of %d %s are not subscribed: %s%nThe last frames of one:%s"
              .formatted(remaining.size(), total, role, first.cause, first.lastFrames));
    }
  }
}
