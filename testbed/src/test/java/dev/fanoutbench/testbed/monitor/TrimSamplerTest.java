package dev.fanoutbench.testbed.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.TrafficShape;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrimSamplerTest {
  private static int[] periods(int rooms, double skew, int rate, int payloadBytes) {
    var traffic =
        new TrafficShape(
            rooms, skew, 1, rate, TrafficShape.Arrivals.CONSTANT, 1, Duration.ofSeconds(20));
    return TrimSampler.periodTicks(Schedule.of(traffic, 1), payloadBytes);
  }

  private static double readsPerSecond(int[] periods) {
    return IntStream.of(periods).mapToDouble(ticks -> 10.0 / ticks).sum();
  }

  @Test
  void aFewRoomsAreReadOnEveryTick() {
    assertThat(periods(4, 0, 200, 128)).containsExactly(1, 1, 1, 1);
  }

  @Test
  void tenThousandRoomsCostLittleAndTheBusiestIsStillReadOften() {
    int[] periods = periods(10_000, 1, 10_000, 128);
    assertThat(periods[0]).isEqualTo(1);
    assertThat(readsPerSecond(periods)).isLessThanOrEqualTo(100 + 10_000 / 50.0);
  }

  @Test
  void largePayloadsAreReadLessOften() {
    assertThat(readsPerSecond(periods(10, 0, 10, 1 << 20))).isLessThanOrEqualTo(1.001);
  }
}
