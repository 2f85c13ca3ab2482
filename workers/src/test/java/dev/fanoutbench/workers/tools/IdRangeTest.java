package dev.fanoutbench.workers.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdRangeTest {
  private static final Instant NOW = Instant.ofEpochMilli(1_000_000);

  @ParameterizedTest
  @CsvSource({
    "5-3, 5-3, 5-2",
    "5, 5-0, 4-18446744073709551615",
    "0, 0-0, 0-0",
    "10s, 990000-0, 989999-18446744073709551615",
    "1d, 0-0, 0-0",
    "1970-01-01 01:00:01+01:00, 1000-0, 999-18446744073709551615"
  })
  void aStartIsAnIdOrATime(String text, String from, String justBefore) {
    IdRange range = IdRange.parse(text, null, NOW);

    assertThat(range.from()).isEqualTo(from);
    assertThat(range.justBefore()).isEqualTo(justBefore);
  }

  @Test
  void anEndIncludesItsWholeMillisecond() {
    assertThat(IdRange.parse(null, "5", NOW).to()).isEqualTo("5-18446744073709551615");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "yesterday",
        "2026-03-01T09:30:00",
        "2026-03-01",
        "99999999999999999999999",
        "$"
      })
  void anAmbiguousStartIsRefused(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> IdRange.parse(text, null, NOW))
        .withMessageContaining("a time with its zone");
  }
}
