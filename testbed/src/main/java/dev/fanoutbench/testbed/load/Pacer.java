package dev.fanoutbench.testbed.load;

import dev.fanoutbench.reports.result.Generator;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.testbed.Waiting;
import dev.fanoutbench.testbed.ledger.Deal;
import dev.fanoutbench.testbed.ledger.PublishLog;
import dev.fanoutbench.testbed.ledger.Schedule;
import java.time.Duration;
import org.HdrHistogram.Histogram;

/** Publishes each message when it is due, whatever became of those before, and watches itself. */
public final class Pacer {
  private static final Duration SETTLE_TIMEOUT = Duration.ofSeconds(20);
  private static final double MAX_LAG_MS = 250;
  private static final double NOTABLE_BUSY_SHARE = 0.5;
  private static final double MAX_BUSY_SHARE = 0.9;

  /** The text of each message. */
  public interface Texts {
    String of(int track, int sequence);
  }

  private final Course course;
  private final Publishers publishers;
  private final Deal.Hand hand;
  private final PublishLog publishes;
  private Pace pace = Pace.idle();
  private long sent;

  /** It publishes the tracks of its hand alone. */
  public Pacer(Course course, Publishers publishers, Deal.Hand hand) {
    this.hand = hand;
    this.course = course;
    this.publishers = publishers;
    this.publishes = new PublishLog(course.schedule());
  }

  /** Returns at the end of the schedule. */
  public void drive(Texts texts, Duration warmup) throws InterruptedException {
    Schedule schedule = course.schedule();
    RunClock clock = course.clock();
    Histogram lag = LatencyLog.newHistogram();
    BusiestThread busiest = new BusiestThread();
    schedule.forEach(
        (track, sequence) -> {
          if (!hand.publishes(track)) {
            return;
          }
          sent++;
          String text = texts.of(track, sequence);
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
    if (waitingShare > NOTABLE_BUSY_SHARE) {
      course
          .remarks()
          .warn(
              "publishes waited for the answers to earlier ones, which adds to the latency; use more rooms or publishers");
    }
    pace = new Pace(lag, Math.max(busiest.share(), waitingShare));
    judge(pace.figures());
  }

  /** Waits for the last answers. */
  public void settle() throws InterruptedException {
    if (!Waiting.until(SETTLE_TIMEOUT, () -> publishes.settled() == sent)) {
      course.remarks().warn("some publishes were never answered, and count as unknown");
      if (publishers.guessesWhichIsAnswered()) {
        course
            .remarks()
            .spoil(
                "acks may have gone to the wrong publishes; say what a refusal looks like, with publish.error");
      }
    }
  }

  public PublishLog publishes() {
    return publishes;
  }

  public Pace pace() {
    return pace;
  }

  private void judge(Generator generator) {
    double lagMs = generator.scheduleLagMs().p99();
    if (lagMs > MAX_LAG_MS) {
      course
          .remarks()
          .spoil("the generator fell behind its schedule, by " + Math.round(lagMs) + " ms at p99");
    }
    if (generator.busyShare() >= MAX_BUSY_SHARE) {
      course
          .remarks()
          .spoil(
              "the generator saturated: one of its threads or publishers was busy "
                  + Math.round(100 * generator.busyShare())
                  + "% of the time");
    }
  }
}
