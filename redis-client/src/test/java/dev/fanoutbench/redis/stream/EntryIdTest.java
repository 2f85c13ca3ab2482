package dev.fanoutbench.redis.stream;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntryIdTest {
  @ParameterizedTest
  @CsvSource({"10-0, 9-99", "1-10, 1-9", "18446744073709551615-0, 9223372036854775807-0"})
  void idsCompareAsPairsOfUnsignedNumbers(String later, String earlier) {
    assertThat(EntryId.isAfter(later, earlier)).isTrue();
    assertThat(EntryId.isAfter(earlier, later)).isFalse();
    assertThat(EntryId.isAfter(later, later)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "0-1, true",
    "18446744073709551615-18446744073709551615, true",
    "18446744073709551616-0, false",
    "0-0, false",
    "01-1, false",
    "17, false",
    "$, false"
  })
  void onlyAnIdThatRedisCouldGenerateIsValid(String text, boolean valid) {
    assertThat(EntryId.isValid(text)).isEqualTo(valid);
  }
}
