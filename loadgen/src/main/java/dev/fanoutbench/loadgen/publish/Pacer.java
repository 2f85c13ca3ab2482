package dev.fanoutbench.loadgen.publish;

import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.reports.result.GeneratorHealth;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunContext;
import java.time.Duration;
import org.HdrHistogram.Histogram;

/**
 * Publishes each message when it is due, without waiting for earlier ones (an open loop), and
 * measures its own lag.
 */
public final class Pacer {
  private static final Duration SETTLE_TIMEOUT = Duration.ofSeconds(20);
  private static final double MAX_LAG_MS = 250;
  private static final double WARN_BUSY_SHARE = 0.5;
  private static final double MAX_BUSY_SHARE = 0.9;

  /** Supplies the payload of each message. */
  public interface PayloadSource {
    String of(int track, int sequence);
  }

  private final RunContext run;
  private final Publishers publishers;
  private final ShardAssignment.Slice slice;
  private final PublishLog publishes;
  private PacingStatistics pacing = PacingStatistics.empty();
  private long sent;

  /** Creates a pacer that publishes only the tracks of its slice. */
  public Pacer(RunContext run, Publishers publishers, ShardAssignment.Slice slice) {
    this.slice = slice;
    this.run = run;
    this.publishers = publishers;
    this.publishes = new PublishLog(run.schedule());
  }

  /** Publishes the whole schedule, and returns at its end. */
  public void publishSchedule(PayloadSource payloads, Duration warmup) throws InterruptedException {
    Schedule schedule = run.schedule();
    RunClock clock = run.clock();
    Histogram lag = LatencyLog.newHistogram();
    BusiestThreadMeter busiest = new BusiestThreadMeter();
    schedule.forEach(
        (track, sequence) -> {
          if (!slice.publishes(track)) {
            return;
          }
          sent++;
          String text = payloads.of(track, sequence);
          long dueNanos = schedule.dueNanos(track, sequence);
          clock.sleepUntil(dueNanos);
          if (dueNanos >= warmup.toNanos()) {
            lag.recordValue(clock.nowNanos() - dueNanos);
          }
          publishers.publish(
              schedule.publisherOf(track),
              schedule.roomOf(track),
              text,
              outcome -> publishes.settle(track, sequence, outcome, clock.nowNanos()));
        });
    clock.sleepUntil(schedule.lengthNanos());
    double waitingShare = publishers.busyShare();
    if (waitingShare > WARN_BUSY_SHARE) {
      run.diagnostics()
          .warn(
              "publishes waited for the answers to earlier ones, which adds to the latency; use more rooms or publishers");
    }
    double threadShare = busiest.share();
    if (threadShare > WARN_BUSY_SHARE && threadShare < MAX_BUSY_SHARE) {
      run.diagnostics()
          .warn(
              "a thread of the generator was busy %d%% of the time, so the latencies include its own queue; give it more cores with --pin, or use --shards"
                  .formatted(Math.round(100 * threadShare)));
    }
    pacing = new PacingStatistics(lag, Math.max(threadShare, waitingShare));
    checkHealth(pacing.health());
  }

  /** Waits for the outcomes of the outstanding publishes. */
  public void awaitOutcomes() throws InterruptedException {
    if (!Polling.until(SETTLE_TIMEOUT, () -> publishes.settled() == sent)) {
      run.diagnostics().warn("some publishes were never answered, and count as unknown");
      if (publishers.matchesAcksByOrder()) {
        run.diagnostics()
            .invalidate(
                "acks may have gone to the wrong publishes; say what a refusal looks like, with publish.error");
      }
    }
  }

  public PublishLog publishes() {
    return publishes;
  }

  public PacingStatistics pacing() {
    return pacing;
  }

  private void checkHealth(GeneratorHealth generator) {
    double lagMs = generator.scheduleLagMs().p99();
    if (lagMs > MAX_LAG_MS) {
      run.diagnostics()
          .invalidate(
              "the generator fell behind its schedule, by " + Math.round(lagMs) + " ms at p99");
    }
    if (generator.busyShare() >= MAX_BUSY_SHARE) {
      run.diagnostics()
          .invalidate(
              "the generator saturated: one of its threads or publishers was busy "
                  + Math.round(100 * generator.busyShare())
                  + "% of the time");
    }
  }
}
