package dev.fanoutbench.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitsTest {
  @ParameterizedTest
  @CsvSource({"0, PT0S, 0s", "1.5s, PT1.5S, 1500ms", "120S, PT2M, 2m", "24 h, P1D, 1d"})
  void aDurationIsWrittenBackInItsShortestExactForm(String text, Duration value, String shortest) {
    assertThat(Units.duration(text)).isEqualTo(value);
    assertThat(Units.format(value)).isEqualTo(shortest);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "-1s", "1 week", "999999999999d"})
  void aMalformedDurationIsRefusedAndQuoted(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Units.duration(text))
        .withMessageStartingWith("\"" + text + "\" is ");
  }

  @ParameterizedTest
  @CsvSource({"128, 128", "1.5KB, 1536", "4mb, 4194304"})
  void sizesCountInPowersOfTwo(String text, long bytes) {
    assertThat(Units.bytes(text)).isEqualTo(bytes);
  }
}
