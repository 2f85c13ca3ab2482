package dev.fanoutbench.reports;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.SuiteResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The figures of a report: what they cover, and that each has one value. */
class FiguresTest extends VerdictFixture {
  @Test
  void cpuLeavesOutStartUpRestartsAndTheDrain() throws IOException {
    add("pubsub", run -> run.lost = 5);
    add("streams", run -> run.nodeCpu = 150.0);
    assertThat(terminalText()).contains("node CPU 150,000 against 100,000 ms per million");
    assertThat(saved().at("/costs/1"))
        .hasToString(
            "{\"name\":\"streams\",\"node_cpu_ms_per_million\":150000,"
                + "\"redis_cpu_ms_per_million\":20000,\"redis_memory_bytes\":1048576}");
    assertThat(path.resolve("report.html")).content().contains(">150,000<");
  }

  @Test
  void cpuThatWasNotMeasuredIsNull() throws IOException {
    add("unseen", run -> run.nodeCpu = null);
    add("stuck-at-zero", run -> run.nodeCpu = 0.0);
    add("idle", run -> run.timed = 20);
    add("churning", run -> run.faults = List.of(new FaultRecord("drop", 2500, 11_000, 1.0, 1)));
    add("unrecovered", run -> run.faults = List.of(new FaultRecord("kill", 2500, 2600, null, 1)));
    assertThat(terminalText())
        .contains("is not known: it could not be seen")
        .doesNotContainPattern("node CPU \\d");
    assertThat(saved().get("costs").findValues("node_cpu_ms_per_million"))
        .hasSize(5)
        .allMatch(JsonNode::isNull);
  }

  @Test
  void aLatencyHasOneValueOverRepeats() throws IOException {
    add(
        "pubsub",
        run -> {
          run.lost = 5;
          run.timed = 100_000;
        });
    repeat("pubsub", run -> run.lost = 5, 2, 3);
    repeat("streams", run -> {}, 4, 4, 4);
    assertThat(terminalText()).contains("pubsub 2.00 ", "steady p50 8.00 against 2.00 ms");
  }

  @Test
  void theShareLostAfterWarmUpAddsUpWithTheShareInTime() throws IOException {
    add(
        "pubsub",
        run -> {
          run.lost = 624;
          run.timed = 9380;
        });
    assertThat(terminalText())
        .contains(
            "lost 624 of 12,000 owed messages (5.20%, or 6.24% of those after warm-up)",
            " 93.76% The last column is a share of what was owed after warm-up.");
  }

  @Test
  void lossWithNoFaultIsReportedAsPartOfTheTotal() throws IOException {
    add(
        "pubsub",
        run -> {
          run.lost = 300;
          run.lostWithoutFault = 3;
        });
    assertThat(terminalText()).contains("lost 300 of", ", 3 of them with no fault,");
  }

  @Test
  void aSuiteReportsTheSameLostShareAsTheVerdict() throws IOException {
    Path suite = path;
    path = suite.resolve("spec");
    add("pubsub", run -> run.lost = 120);
    add("pubsub", run -> run.lost = 360);
    add("streams", run -> run.refused = 600);
    assertThat(terminalText()).contains("(2.00%,");
    ResultFolder folder = new ResultFolder(suite);
    folder.save(new SuiteResult(1, List.of("spec"), null));
    assertThat(RenderedReport.render(folder).text())
        .containsPattern("spec +2\\.00% +0% refused")
        .contains("It did not accept 600 of its publishes.");
  }

  @Test
  void needlessGapsShowInEveryFormat() throws IOException {
    add("streams", run -> run.needlessGaps = 27);
    assertThat(List.of(terminalText(), read("summary.md"), read("report.html")))
        .allSatisfy(text -> assertThat(text).contains("27 needless gaps in 200 reconnects"));
  }

  @Test
  void thePageSaysWhatEachVariantIsAndWhatOwedMeans() throws IOException {
    add("streams", run -> run.settings.put("maxlen", 10));
    add("mine", run -> run.settings.put("target", "mine"));
    assertThat(terminalText()).contains("Owed: each message that was acknowledged");
    assertThat(read("report.html"))
        .contains(
            "Owed: each message",
            "from which a client resumes at its cursor. Played with maxlen 10.",
            "the target file mine describes.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          maxlen  | 200 | 10000 | 0   | maxlen=10000 was enough         | maxlen=810 would have been
          maxlen  | 200 | 500   | 300 | even maxlen=500 lost to trimming | maxlen=810 would have been
          max-age | 1s  | 1m    | 0   | max-age=1m was enough           | max-age=4100ms would have been
          """)
  void aSweepOfRetentionNamesWhatWouldHaveBeenEnough(
      String setting, String shorter, String longer, long lost, String tried, String needed)
      throws IOException {
    addRetaining(setting, longer, lost);
    addRetaining(setting, shorter, 610);
    assertThat(terminalText()).contains("For streams, " + tried, "810 messages, or 4.05 s", needed);
  }

  /**
   * Adds a run with a retention setting. Its client is away for 4.05 s, in which 810 messages are
   * due.
   */
  private void addRetaining(String setting, String value, long lost) throws IOException {
    List<History.Range> ranges =
        List.of(
            new History.Range(0, 0, 719, 0, 3595, Fate.LIVE, null, null, null),
            new History.Range(
                0, 720, 1329, 3600, 6645, Fate.LOST_AND_TOLD, LossCause.TRIMMED, null, null),
            new History.Range(0, 1330, 1529, 6650, 7645, Fate.REPLAYED, null, null, null),
            new History.Range(0, 1530, 1999, 7651, 9995, Fate.LIVE, null, null, null));
    List<History.Gap> gaps = List.of(new History.Gap(7650, "trimmed", false));
    add(
        "streams " + value,
        run -> {
          run.settings.putAll(
              Map.of(
                  "strategy",
                  "streams",
                  setting,
                  value.matches("\\d+") ? (Object) Integer.valueOf(value) : value));
          run.lost = lost;
          run.cause = LossCause.TRIMMED;
          run.history =
              List.of(
                  new History.Client(0, "room", List.of(), gaps, ranges, List.of(), null, null));
        });
  }

  @Test
  void renderingAgainAddsOrCorrectsThePicksAndKeepsEveryOtherKey() throws IOException {
    add("pubsub", run -> run.lost = 5);
    add("streams", run -> {});
    assertThat(terminalText()).contains("pick streams");
    ObjectNode right = ((ObjectNode) saved()).put("from_a_later_version", 1.5);
    Path file = path.resolve("result.json");
    for (JsonNode stale :
        List.<JsonNode>of(
            right.deepCopy().remove(List.of("picks", "costs")),
            right.deepCopy().set("picks", ResultJson.MAPPER.valueToTree(List.of("pubsub"))))) {
      Files.writeString(file, stale.toString());
      var unused = RenderedReport.render(new ResultFolder(path));
      assertThat(saved()).isEqualTo(right);
    }

    Files.writeString(file, right.toString());
    var unused = RenderedReport.render(new ResultFolder(path));
    assertThat(file).hasContent(right.toString());
  }

  private String read(String file) throws IOException {
    return Files.readString(path.resolve(file));
  }
}
