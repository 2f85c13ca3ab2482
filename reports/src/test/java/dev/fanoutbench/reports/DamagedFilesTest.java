package dev.fanoutbench.reports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.render.RenderedReport;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages a released result in one way at a time, and checks the error. */
class DamagedFilesTest {
  private static final String RESULT = "result.json";
  private static final String LOG = "runs/1-pubsub/latency.hlog";
  private static final String HISTORY = "runs/1-pubsub/history.json.gz";

  @TempDir Path copy;

  @BeforeEach
  void copyTheResult() throws IOException {
    Path saved = Path.of("src/test/resources/format-1/run");
    try (Stream<Path> files = Files.walk(saved)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, copy.resolve(saved.relativize(file)));
      }
    }
  }

  private void assertRefused(String file, String cause) {
    assertThatThrownBy(() -> RenderedReport.render(new ResultFolder(copy)))
        .isInstanceOf(IOException.class)
        .message()
        .startsWith(copy.resolve(file) + " is ")
        .contains(cause)
        .hasLineCount(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {RESULT, LOG, HISTORY})
  void aFileThatIsCutOff(String name) throws IOException {
    byte[] whole = Files.readAllBytes(copy.resolve(name));
    for (int length : new int[] {0, 1, 30, whole.length / 3, whole.length / 2, whole.length - 7}) {
      Files.write(copy.resolve(name), Arrays.copyOf(whole, length));
      assertRefused(name, "");
    }
  }

  @Test
  void aLogThatIsCutBetweenTwoLines() throws IOException {
    List<String> lines = Files.readAllLines(copy.resolve(LOG));
    Files.write(copy.resolve(LOG), lines.subList(0, lines.size() - 1));
    assertRefused(LOG, "of the run's");
  }

  @ParameterizedTest
  @ValueSource(strings = {LOG, HISTORY})
  void aFileThatIsGone(String name) throws IOException {
    Files.delete(copy.resolve(name));
    assertRefused(name, "missing");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "|",
      textBlock =
          """
      /runs/1/totals/lost | | .runs[1].totals.lost is missing
      /runs/1/totals/lost | null | .runs[1].totals.lost is not a count
      /runs/1/totals/lost | "0" | .runs[1].totals.lost is not a count
      /runs/1/totals/lost | 0.5 | .runs[1].totals.lost is not a count
      /runs/1/totals/lost | 7 | the counts do not add up
      /runs/0/totals/duplicated | -1 | .runs[0].totals.duplicated is not a count
      /runs/0/clients/0/gaps | | .runs[0].clients[0].gaps is missing
      /runs/0/published/failed | | .runs[0].published.failed is missing
      /runs/0/latency_ms/p99 | -2 | .runs[0].latency_ms.p99 is not a number from 0
      /runs/0/valid | | .runs[0].valid is missing
      /runs/0/expectations | | .runs[0].expectations is missing
      /runs/0/samples/0 | null | .runs[0].samples[0] is not an object
      /runs/0/generator | null | .runs[0].generator is not an object
      /runs/1 | null | .runs[1] is not an object
      /runs | {} | .runs is not a list
      /runs/0/folder | "../other" | is not a folder within the result
      /runs/0/folder | "runs/../../other" | is not a folder within the result
      /runs/0/folder | "/tmp" | is not a folder within the result
      """)
  void aValueThatIsMissingOrWrong(String pointer, String json, String cause) throws IOException {
    JsonNode result = ResultJson.readTree(copy.resolve(RESULT));
    JsonPointer at = JsonPointer.compile(pointer);
    JsonNode parent = result.at(at.head());
    if (json == null) {
      ((ObjectNode) parent).remove(at.last().getMatchingProperty());
    } else if (parent instanceof ArrayNode list) {
      list.set(at.last().getMatchingIndex(), ResultJson.MAPPER.readTree(json));
    } else {
      ((ObjectNode) parent).set(at.last().getMatchingProperty(), ResultJson.MAPPER.readTree(json));
    }
    Files.writeString(copy.resolve(RESULT), result.toString());
    assertRefused(RESULT, cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"clients\":null}",
        "{\"clients\":[null]}",
        "{\"clients\":[{\"client\":0}]}",
        "{\"clients\":[]",
        "[]"
      })
  void aHistoryOfTheWrongShape(String json) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(copy.resolve(HISTORY)))) {
      out.write(json.getBytes(UTF_8));
    }
    assertRefused(HISTORY, "damaged");
  }

  @Test
  void aKeyFromALaterVersionIsAccepted() throws IOException {
    ObjectNode result = (ObjectNode) ResultJson.readTree(copy.resolve(RESULT));
    ((ObjectNode) result.at("/runs/0/totals")).putObject("later").put("count", -1);
    Files.writeString(copy.resolve(RESULT), result.toString());
    assertThat(new ResultFolder(copy).result().runs()).hasSize(2);
  }
}
