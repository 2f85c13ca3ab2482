package dev.fanoutbench.experiments.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.fanoutbench.chaos.config.YamlFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanFileTest {
  static PlanFile read(String text) throws IOException {
    return PlanFile.read(
        "p.yaml", YamlFile.read("p.yaml", new ByteArrayInputStream(text.getBytes(UTF_8))));
  }

  @Test
  void theExampleIsValidWithItsCommentedKeysToo() throws IOException {
    PlanFile example = read(PlanFile.example());
    PlanFile uncommented = read(PlanFile.example().replaceAll("(?m)^# (?=[a-z0-9-]+: )", ""));

    assertThat(example.load().deliveriesPerSecond()).isCloseTo(10_000, within(1e-6));
    assertThat(uncommented.defaults()).isEmpty();
    assertThat(uncommented.json()).containsAllEntriesOf(example.json());
  }

  @Test
  void keysThatAreLeftOutAreListedAsDefaults() throws IOException {
    PlanFile file = read("clients: 5");

    assertThat(file.name()).isEqualTo("p");
    assertThat(file.json()).containsEntry("rooms", 100).containsEntry("drops", "none");
    assertThat(file.defaults()).contains("rooms", "drops", "max-p99").doesNotContain("clients");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          client: 5                                   | did you mean
          clients: [5, 6]                             | one value
          clients: 50,000                             | 50,000
          away: 5s                                    | belongs under "drops:"
          drops: {rate: 5}                            | belongs at the top
          drops:                                      | leave it out
          drops: {away: 6s, away-p99: 1s}             | below away
          drops: {every: 20s, away: 6s, away-p99: 5m} | every must be longer
          rooms-per-client: 101                       | more than the 100 rooms
          format: 2                                   | newer
          """)
  void aMistakeIsNamedWithItsPlace(String text, String cause) {
    assertThatThrownBy(() -> read(text))
        .hasMessageStartingWith("p.yaml:1")
        .hasMessageContaining(cause);
  }
}
