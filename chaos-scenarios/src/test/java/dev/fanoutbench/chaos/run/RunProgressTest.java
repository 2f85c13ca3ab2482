package dev.fanoutbench.chaos.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.testbed.run.RunClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RunProgressTest {
  private final RunProgress progress = new RunProgress();
  private final RunClock clock = new RunClock();

  private void atHour(int hour) throws InterruptedException {
    clock.startAt(System.nanoTime() - Duration.ofHours(hour).toNanos());
  }

  @Test
  void followsTheClockAndNamesThePhase() throws InterruptedException {
    assertThat(progress.phase()).isEqualTo("starting");
    progress.follow(clock, Duration.ofHours(2), Duration.ofHours(6));
    atHour(1);
    assertThat(progress.phase()).isEqualTo("warming up");
    assertThat(progress.share()).isBetween(0.2, 0.21);
    atHour(4);
    assertThat(progress.phase()).isEqualTo("measuring");
    assertThat(progress.share()).isBetween(0.5, 0.51);
    clock.faultBegins();
    atHour(9);
    assertThat(progress.phase()).isEqualTo("fault under way");
    assertThat(progress.share()).isEqualTo(0.9);
    progress.enter(RunProgress.Phase.CLEANING_UP);
    assertThat(progress.phase()).isEqualTo("cleaning up");
  }
}
