package dev.fanoutbench.impl.strategy;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AdaptiveReadCountTest {
  private final AdaptiveReadCount count = new AdaptiveReadCount(512, 0);

  @BeforeEach
  void growOnSmallEntries() {
    for (int i = 0; i < 8; i++) {
      int entries = count.next(1, 0);
      count.adapt(entries, entries * 100L);
    }
  }

  @Test
  void aBurstShortlyAfterAReadThatLeftNothingIsReadAtFullSize() {
    assertThat(count.next(1, MILLISECONDS.toNanos(100))).isEqualTo(512);
    assertThat(count.hasBacklog(512, 50_000)).isFalse();
  }

  @Test
  void readsThatStayFullShrinkAndThenSwitchToPaging() {
    count.next(1, MILLISECONDS.toNanos(100));
    count.hasBacklog(512, 50_000);
    count.next(1, MILLISECONDS.toNanos(200));
    count.hasBacklog(512, 50_000);

    assertThat(count.next(1, MILLISECONDS.toNanos(300))).isEqualTo(64);
    assertThat(count.hasBacklog(64, 6400)).isTrue();
  }

  @Test
  void afterALongWaitManyRoomsShareFewEntries() {
    assertThat(count.next(100, MILLISECONDS.toNanos(900))).isEqualTo(2);
    assertThat(count.hasBacklog(1, 100)).isFalse();
  }

  @Test
  void aFullReadOfLargeEntriesSwitchesToPagingAtOnce() {
    count.adapt(1, 900_000);

    assertThat(count.next(1, 0)).isEqualTo(1);
    assertThat(count.hasBacklog(1, 900_000)).isTrue();
  }
}
