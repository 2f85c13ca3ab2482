package dev.fanoutbench.chaos.run;

import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.testbed.run.RunClock;
import java.time.Duration;

/** The progress of one run. The runner updates it, and any thread may read it. */
public final class RunProgress {
  /** The phases of a run, each with the share of the run that counts as done when it begins. */
  enum Phase {
    STARTING(0),
    CONNECTING(0.05),
    MEASURING(0.1),
    DRAINING(0.9),
    CHECKING(0.96),
    CLEANING_UP(0.99);

    private final double share;

    Phase(double share) {
      this.share = share;
    }
  }

  private Phase phase = Phase.STARTING;
  private RunClock clock = new RunClock();
  private Duration warmup = Duration.ZERO;
  private Duration duration = Duration.ZERO;

  /** Returns the name of the current phase, such as "warming up". */
  public synchronized String phase() {
    if (phase != Phase.MEASURING) {
      return EnumNames.of(phase).replace('-', ' ');
    }
    RunClock.Faults faults = clock.faults();
    if (faults.begun() > faults.ended()) {
      return "fault under way";
    }
    return clock.nowNanos() < warmup.toNanos() ? "warming up" : "measuring";
  }

  /** Returns the share of the run that is done, from 0 to below 1. It never decreases. */
  public synchronized double share() {
    if (phase != Phase.MEASURING) {
      return phase.share;
    }
    double elapsed = (double) clock.nowNanos() / (double) warmup.plus(duration).toNanos();
    return phase.share + (Phase.DRAINING.share - phase.share) * Math.min(1, elapsed);
  }

  synchronized void enter(Phase next) {
    phase = next;
  }

  /** Enters the phase in which progress follows the run's clock. */
  synchronized void follow(RunClock runClock, Duration warmupLength, Duration measuredLength) {
    clock = runClock;
    warmup = warmupLength;
    duration = measuredLength;
    phase = Phase.MEASURING;
  }
}
