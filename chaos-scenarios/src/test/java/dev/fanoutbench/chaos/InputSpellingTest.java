package dev.fanoutbench.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.testbed.external.TargetNodes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways in which people write numbers, merge keys and variables in URLs. */
class InputSpellingTest {
  private static Scenario read(String text) throws IOException {
    return ScenarioFile.read("my.yaml", new ByteArrayInputStream(text.getBytes(UTF_8)), Map.of());
  }

  private static String valueAt(String pointer, String text) throws IOException {
    return ResultJson.MAPPER.valueToTree(read(text).json()).at(pointer).asText();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      clients: 2.000 => "2.000" is ambiguous; write 2000 or 2
      clients: 2,000 => "2,000" is ambiguous; write 2000 or 2
      clients: 2.500 => "2.500" is ambiguous; write 2500, without a separator
      clients: [10, 20.000] => "20.000" is ambiguous; write 20000 or 20
      clients: 010 => "010" is ambiguous; write 10, or 8 if it is octal
      rate: 1.500 => "1.500" is ambiguous; write 1500 or 1.5
      rate: [1,000] => "000" is ambiguous
      payload: 65.536 => "65.536" is ambiguous; write 65536, without a separator
      payload: 1.000 KB => "1.000 KB" is ambiguous; write 1000 KB or 1 KB
      """)
  void anAmbiguousNumberIsRefused(String line, String message) {
    assertThatThrownBy(() -> read("load:\n  " + line))
        .hasMessageStartingWith("my.yaml:2: ")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({"warmup: 2.000ms", "'expect: [{lost: 1.234}]'", "'expect: [{lost: 1.000}]'"})
  void anAmbiguousDurationOrBoundIsRefused(String line) {
    assertThatThrownBy(() -> read(line)).hasMessageContaining("is ambiguous");
  }

  @ParameterizedTest
  @CsvSource({
    "clients, 20.0, 20",
    "clients, 2_000, 2000",
    "clients, 2e3, 2000",
    "clients, 1000.000, 1000",
    "clients, 090, 90",
    "rate, 1.125, 1.125",
    "rate, 0.500, 0.5",
    "rate, 12.50, 12.5",
    "payload, 1.5KB, 1536"
  })
  void anUnambiguousNumberIsAccepted(String key, String typed, String value) throws IOException {
    assertThat(valueAt("/load/" + key, "load: {" + key + ": " + typed + "}")).isEqualTo(value);
  }

  @Test
  void ownKeysWinOverMergedOnesAndEarlierMappingsOverLaterOnes() throws IOException {
    String text = "load:\n  rooms: 3\n  <<: [{clients: 30, rooms: 1}, {clients: 40, rate: 7}]";
    assertThat(read(text).setup()).contains("30 clients in 3 rooms, 7 messages/s");
  }

  @Test
  void anAnchorCanBeMergedIntoEveryExpectation() throws IOException {
    String text = "expect:\n- &base {lost: 5}\n" + "- {<<: *base, duplicated: 1}\n".repeat(80);
    assertThat(valueAt("/expect/80/lost/max", text)).isEqualTo("5");
  }

  @Test
  void aMistakeInAMergeNamesItsOwnLine() {
    assertThatThrownBy(() -> read("load:\n  rooms: 3\n  <<:\n    rate: 1\n    clients: many"))
        .hasMessageStartingWith("my.yaml:5: clients");
    assertThatThrownBy(() -> read("name: &n x\nload:\n  <<: *n"))
        .hasMessageStartingWith("my.yaml:3: << takes a mapping");
  }

  @Test
  void recursiveOrExponentialMergesAreRefused() {
    StringBuilder doubling = new StringBuilder("a0: &a0 {x: 1}\n");
    for (int i = 1; i < 40; i++) {
      doubling.append("a%d: &a%d {<<: [*a%d, *a%d]}\n".formatted(i, i, i - 1, i - 1));
    }
    for (String text : new String[] {"load: &a {<<: *a}", doubling.toString()}) {
      assertThatThrownBy(() -> read(text))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("nests deeper than");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "|",
      textBlock =
          """
      ws://h/r?t=${V}&x=1 | a+b/c== | ws://h/r?t=a%2Bb%2Fc%3D%3D&x=1
      ws://h/r?x=1&t=${V} | a&b#c d | ws://h/r?x=1&t=a%26b%23c%20d
      ws://h/r?t=${V} | 100%+é | ws://h/r?t=100%25%2B%C3%A9
      ws://h/r?t=${V} | a%2Bb%2fc%3D | ws://h/r?t=a%2Bb%2fc%3D
      ws://h/${V}/r | a+b/c= | ws://h/a%2Bb%2Fc%3D/r
      ws://h/${V} | api/v1?x=1 | ws://h/api/v1?x=1
      ws://h/r?${V} | a=1&b=2 | ws://h/r?a=1&b=2
      ws://${V}/r?h=${V} | h:81 | ws://h:81/r?h=h%3A81
      ws://${V}/r | [::1]:81/api | ws://[::1]:81/api/r
      ${V} | ws://h:81/r?a=1&b=2 | ws://h:81/r?a=1&b=2
      """)
  void aVariableInAUrlIsEncodedWhereItIsData(
      String url, String value, String expected, @TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("t.yaml"), "urls: ['" + url + "']\npublish: {via: socket}");
    var nodes = (TargetNodes.Running) TargetFile.open(file, Map.of("V", value)).nodes();
    assertThat(nodes.urls().get(0).fill()).isEqualTo(expected);
  }
}
