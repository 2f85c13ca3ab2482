package dev.fanoutbench.loadgen.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FlakinessTest {
  @Test
  void absencesHaveTheGivenMedianAndTailAndDropsTheGivenInterval() {
    var flakiness = new Flakiness(60_000, 2000, 30_000, Flakiness.Manner.RESET, 0);
    SplittableRandom random = new SplittableRandom(1);
    long[] away =
        IntStream.range(0, 200_000)
            .mapToLong(i -> flakiness.nextAwayNanos(random))
            .sorted()
            .toArray();
    assertThat(away[100_000]).isCloseTo(2000, withinPercentage(2));
    assertThat(away[198_000]).isCloseTo(30_000, withinPercentage(4));
    assertThat(
            Arrays.stream(away)
                .map(nanos -> nanos + flakiness.nextOnlineNanos(random))
                .average()
                .orElseThrow())
        .isCloseTo(60_000, withinPercentage(1));
  }
}
