package dev.fanoutbench.impl.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AdaptivePageSizeTest {
  private final AdaptivePageSize size = new AdaptivePageSize(20, 1000);

  @Test
  void fullPagesOfSmallEntriesDoubleTheSizeUpToItsLimit() {
    for (int expected : new int[] {4, 8, 16, 20, 20}) {
      assertThat(size.entries()).isEqualTo(expected);
      size.adapt(expected, expected);
    }
  }

  @Test
  void aPageOfLargeEntriesShrinksTheSizeButNeverToZero() {
    size.adapt(4, 2000);
    assertThat(size.entries()).isEqualTo(2);

    size.adapt(2, 1_000_000);
    assertThat(size.entries()).isEqualTo(1);
  }
}
