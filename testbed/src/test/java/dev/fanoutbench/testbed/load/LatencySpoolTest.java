package dev.fanoutbench.testbed.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.reports.result.LatencyLog.Phase;
import dev.fanoutbench.testbed.Remarks;
import java.io.IOException;
import java.time.Instant;
import java.util.SplittableRandom;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class LatencySpoolTest {
  private final Remarks remarks = new Remarks();

  @Test
  void givesBackEverySecondAndPhaseAsALogInMemoryWould() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    LatencyLog expected = new LatencyLog(Instant.EPOCH);
    try (LatencySpool spool = new LatencySpool(remarks)) {
      for (int i = 0; i < 200; i++) {
        int second = random.nextInt(30);
        Phase phase = random.nextBoolean() ? Phase.STEADY : Phase.FAULTS;
        Histogram nanos = LatencyLog.newHistogram();
        random.longs(1 + random.nextInt(9000), 0, 10_000_000_000L).forEach(nanos::recordValue);
        expected.add(second, phase, nanos);
        spool.accept(second, phase, nanos);
      }

      LatencyLog read = spool.read(Instant.EPOCH);

      assertThat(read.seconds()).hasSize(30).isEqualTo(expected.seconds());
      for (int second : expected.seconds()) {
        for (Phase phase : Phase.values()) {
          assertThat(read.in(second, phase)).isEqualTo(expected.in(second, phase));
        }
      }
      assertThat(remarks.all()).isEmpty();
    }
  }
}
