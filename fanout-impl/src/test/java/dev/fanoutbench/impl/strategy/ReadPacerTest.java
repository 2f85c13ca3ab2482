package dev.fanoutbench.impl.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadPacerTest {
  private static final long MILLISECOND = 1_000_000;

  private final ReadPacer pacer = new ReadPacer(0);

  @ParameterizedTest
  @CsvSource({"1, 20000", "10, 2000", "100, 200", "1000, 200"})
  void aReaderThatAlwaysFindsEntriesReadsLessOftenWithMoreRooms(int rooms, int perSecond) {
    int reads = 0;
    for (long now = 0; now < 1000 * MILLISECOND; now += pacer.nanosBeforeRead(rooms, now)) {
      reads++;
    }

    assertThat(reads).isBetween(perSecond, perSecond + 8);
  }

  @ParameterizedTest
  @CsvSource({"100, 4, 5", "100, 30, 15", "100, 1000, 25", "4, 1000, 1"})
  void slowWritesLengthenTheIntervalUpToALimit(int rooms, int writeDelayMs, int intervalMs) {
    pacer.setWriteDelay(writeDelayMs * MILLISECOND);
    for (int read = 0; read < 10; read++) {
      pacer.nanosBeforeRead(rooms, 0);
    }

    assertThat(pacer.nanosBeforeRead(rooms, 0)).isEqualTo(intervalMs * MILLISECOND);
  }

  @Test
  void burstsBelowTheLimitAreNotDelayed() {
    for (long now = 0; now < 1000 * MILLISECOND; now += 40 * MILLISECOND) {
      for (int read = 0; read < 8; read++) {
        assertThat(pacer.nanosBeforeRead(100, now)).isZero();
      }
    }
  }

  /** A join wakes the reader, and so ends its wait early. */
  @Test
  void waitsThatWereCutShortDoNotAddUp() {
    for (int read = 0; read < 1000; read++) {
      pacer.nanosBeforeRead(100, 0);
    }

    assertThat(pacer.nanosBeforeRead(100, 0)).isEqualTo(5 * MILLISECOND);
  }
}
