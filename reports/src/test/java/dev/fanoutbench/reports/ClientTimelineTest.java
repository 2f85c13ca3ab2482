package dev.fanoutbench.reports;

import static dev.fanoutbench.reports.ResultFixture.client;
import static dev.fanoutbench.reports.ResultFixture.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Close;
import dev.fanoutbench.checker.result.History.Closer;
import dev.fanoutbench.checker.result.History.Connection;
import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.History.Range;
import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.page.PageFactory;
import dev.fanoutbench.reports.render.ClientExplanation;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.CapacityResult;
import dev.fanoutbench.reports.result.GateResult;
import dev.fanoutbench.reports.result.SuiteResult;
import dev.fanoutbench.reports.view.ClientTimelines;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests one client's timeline, as {@code explain} prints it and as the HTML report embeds it. */
class ClientTimelineTest {
  private static final Path RELEASED = Path.of("src/test/resources/format-1");

  @TempDir Path path;
  private ResultFixture fixture;

  @BeforeEach
  void createFixture() {
    fixture = new ResultFixture(path);
  }

  private String explain(int client, String run, boolean full) throws IOException {
    fixture.folder.save(fixture.result());
    return ClientExplanation.of(fixture.folder, client, run, full);
  }

  private String timelineOf(History.Client client) throws IOException {
    fixture.history = List.of(client);
    fixture.add("pubsub", ResultFixture.LOSSY, 1);
    return explain(client.client(), null, false);
  }

  private static Range trimmed(int publisher, double fromMs, double toMs) {
    return new Range(
        publisher,
        30,
        34,
        fromMs,
        toMs,
        Fate.LOST_AND_TOLD,
        LossCause.TRIMMED,
        "it was gone",
        "kill");
  }

  @Test
  void everyKindOfEventIsListedInTimeOrder() throws IOException {
    History.Client client =
        new History.Client(
            7,
            "lobby",
            List.of(
                new Connection(
                    "node-1", 0, 3001.0, false, new Close(Closer.NOBODY, null, "reset", "kill")),
                new Connection(
                    "node-2", 4500, 6000.0, true, new Close(Closer.SERVER, 4008, "no pong", null)),
                new Connection(
                    "node-1", 6100, 9950.0, false, new Close(Closer.CLIENT, null, "", "drop"))),
            List.of(new History.Gap(4501, "trimmed", false), new History.Gap(6101, "reset", true)),
            List.of(
                range(0, 29, Fate.LIVE),
                trimmed(0, 3002, 3400),
                range(35, 44, Fate.REPLAYED),
                range(45, 99, Fate.LIVE),
                range(50, 50, Fate.DUPLICATED),
                range(70, 71, Fate.OUT_OF_ORDER),
                trimmed(1, 3050, 3450)),
            List.of(new History.Refusal("node-1", 3100, 4400, 12, 502, "Bad Gateway", null)),
            2L,
            null);
    assertThat(timelineOf(client))
        .isEqualTo(
            """
            sketch: client 7
            Times run from the start of warm-up, and messages stand at the time they were due.

            pubsub (run 0-pubsub)
            In lobby, owed 105 messages: 10 lost (0 silently), 85 live, 10 replayed, 1 duplicated, 2 out of
            order, 2 corrupted. It did not connect again after its last close.
              0.000 s  connected   to node-1
              3.000 s  fault       kill node 1, until 4.000 s
              3.001 s  closed      on node-1: "reset"; fault: kill
              3.002 s  lost        10 messages lost and told, due until 3.450 s: nos. 30-34 of publisher 0, nos.
                                   30-34 of publisher 1
                                   cause: trimmed (lost %s)
                                   evidence: it was gone
                                   fault: kill
              3.100 s  refused     12 handshakes with node-1, until 4.400 s, status 502: "Bad Gateway"; no fault
                                   explains it
              3.500 s  replayed    10 messages replayed, due until 4.400 s: nos. 35-44 of publisher 0
              4.500 s  connected   to node-2, and resumed from its cursor
              4.501 s  gap         reason "trimmed"
              5.000 s  duplicated  1 message duplicated: no. 50 of publisher 0
              6.000 s  closed      by node-2, code 4008: "no pong"; no fault explains it
              6.100 s  connected   to node-1
              6.101 s  gap         reason "reset"; needless, since nothing was lost there
              7.000 s  reordered   2 messages out of order, due until 7.100 s: nos. 70-71 of publisher 0
              9.950 s  closed      by the harness's client; fault: drop
            """
                .formatted(LossCause.TRIMMED.phrase()));
  }

  @Test
  void aReleasedResultSaysWhatItDidNotRecord() throws IOException {
    assertThat(ClientExplanation.of(new ResultFolder(RELEASED.resolve("run")), 0, null, false))
        .containsSubsequence(
            "pubsub (run 1-pubsub)",
            "In room-1, owed 160 messages: 14 lost (14 silently), 146 live.",
            "1.238 s  closed      on node-1; this result does not record by whom",
            "1.250 s  lost        7 messages lost silently, due until 1.550 s: nos. 25-31",
            "cause: away",
            "evidence: not recorded in this result",
            "1.575 s  connected   to node-2",
            "streams (run 2-streams)",
            "owed 160 messages: 0 lost")
        .doesNotContain("no fault explains");
  }

  @ParameterizedTest
  @CsvSource({
    "streams, 1-streams 2-streams",
    "streams #2, 2-streams",
    "1-streams, 1-streams",
    "runs/1-streams, 1-streams",
    "0, 0-pubsub"
  })
  void aRunIsChosenByVariantLabelFolderOrNumber(String run, String shown) throws IOException {
    fixture.add("pubsub", ResultFixture.LOSSY, 1).add("streams", ResultFixture.CLEAN, 1, 2);
    assertThat(
            explain(0, run, false)
                .lines()
                .filter(line -> line.contains("(run "))
                .map(line -> line.replaceAll(".*\\(run |\\)", "")))
        .containsExactly(shown.split(" "));
  }

  @Test
  void anUnknownClientOrRunIsRefusedWithTheValidChoices() throws IOException {
    assertThatThrownBy(() -> explain(0, null, false)).hasMessageEndingWith("no run that finished");
    fixture.add("pubsub", ResultFixture.LOSSY, 1);
    assertThatThrownBy(() -> explain(-1, null, false))
        .hasMessage(path + " has no client -1; the numbers run from 0 to 0");
    assertThatThrownBy(() -> explain(0, "a\nb", false))
        .hasMessage(path + " has no run \"a b\"; its runs are 0-pubsub");
    assertThatThrownBy(
            () -> ClientExplanation.of(new ResultFolder(RELEASED.resolve("bench")), 0, null, false))
        .hasMessageEndingWith("which have no clients");
  }

  @Test
  void aSuiteIsExplainedScenarioByScenario() throws IOException {
    for (String name : List.of("small", "large")) {
      ResultFixture part = new ResultFixture(path.resolve(name));
      part.name = name;
      part.valid = false;
      part.history = List.of(client(name.equals("large") ? 5 : 0, "a", List.of()));
      part.folder.save(part.add("pubsub", ResultFixture.LOSSY, 1).result());
    }
    fixture.folder.save(new SuiteResult(1, List.of("small", "large", "unfinished"), null));
    assertThat(ClientExplanation.of(fixture.folder, 5, null, false))
        .containsSubsequence(
            "small: client 5", "has no client 5.", "large: client 5", "NOT VALID", "In a, owed 0");
  }

  @Test
  void aSearchForCapacitySaysWhichRunsItKept() throws IOException {
    fixture.capacities.add(
        new CapacityResult("pubsub", null, CapacityResult.Limit.NODE, List.of()));
    assertThat(timelineOf(client(0, "a", List.of()))).contains("only each variant's last run");
  }

  @Test
  void aGateOfSavedResultsRefersToTheResultsItCompared() throws IOException {
    GateResult gate =
        new GateResult(
            GateResult.Decision.PASSED, "a", "b", false, 0.05, List.of(), List.of(), List.of());
    fixture.folder.save(fixture.result().with(gate));
    assertThatThrownBy(() -> ClientExplanation.of(fixture.folder, 0, null, false))
        .hasMessageEndingWith("explain one of the results that it compared");
  }

  @Test
  void aJobRunHasATimelinePerEntity() throws IOException {
    fixture.history =
        List.of(
            client(
                3,
                "entity-3",
                List.of(
                    range(0, 9, Fate.DONE),
                    range(10, 11, Fate.DUPLICATED),
                    range(12, 12, Fate.DEAD_LETTERED),
                    range(13, 13, Fate.LOST_SILENTLY),
                    range(14, 19, Fate.PENDING))));
    ObjectNode saved =
        ResultJson.MAPPER.valueToTree(fixture.add("ack-after", ResultFixture.LOSSY, 1).result());
    JobStatistics jobs =
        new JobStatistics(
            new JobStatistics.Fates(10, 2, 1, 6, 1),
            null,
            null,
            new JobStatistics.Streams(6, 0, List.of()));
    ((ObjectNode) saved.at("/runs/0")).set("jobs", ResultJson.MAPPER.valueToTree(jobs));
    fixture.folder.write("result.json", saved.toString());
    assertThat(ClientExplanation.of(fixture.folder, 3, null, false))
        .containsSubsequence(
            "sketch: entity 3",
            "Owed 20 jobs: 1 lost, 10 done once, 2 done again, 6 still pending, 1 dead-lettered.",
            "duplicated  2 jobs done again, due until 1.100 s: nos. 10-11\n",
            "dead-letter 1 job dead-lettered: no. 12",
            "lost        1 job lost: no. 13",
            "pending     6 jobs still pending");
  }

  @Test
  void aLongTimelineKeepsItsLossWithTheEventsAroundIt() throws IOException {
    List<Connection> connections =
        IntStream.range(0, 5000)
            .mapToObj(i -> new Connection("node-1", 100.0 * i - 40, 100.0 * i + 50, false, null))
            .toList();
    String timeline =
        timelineOf(
            new History.Client(
                0,
                "a",
                connections,
                List.of(),
                List.of(range(2500, 2500, Fate.LOST_SILENTLY)),
                List.of(),
                null,
                null));
    assertThat(timeline.lines()).hasSizeLessThan(215);
    assertThat(timeline)
        .containsSubsequence(
            "omitted", "249.960 s  connected", "250.000 s  lost", "250.050 s  closed", "omitted");
    assertThat(explain(0, null, true)).doesNotContain("omitted").hasLineCount(10_009);
  }

  @Test
  void lossesThatAreLeftOutAreCounted() throws IOException {
    List<Range> losses =
        IntStream.range(0, 1000)
            .mapToObj(i -> range(100 + 3 * i, 101 + 3 * i, Fate.LOST_SILENTLY))
            .toList();
    assertThat(timelineOf(client(0, "a", losses)))
        .contains("2,000 lost")
        .endsWith("801 events, with 1,602 lost messages; explain --full prints them\n");
  }

  @Test
  void aServersTextCannotControlTheTerminal() throws IOException {
    String nasty = "a\u001b[2J\r\n\u009b\u202e\"; fault: none";
    Close close = new Close(Closer.SERVER, 4000, nasty + "x".repeat(100_000), nasty);
    fixture.name = nasty;
    fixture.history =
        List.of(
            new History.Client(
                0,
                nasty,
                List.of(new Connection(nasty, 0, 1.0, false, close)),
                List.of(new History.Gap(1, nasty, true)),
                List.of(),
                List.of(),
                null,
                null));
    fixture.add(nasty, ResultFixture.LOSSY, 1);
    assertThat(explain(0, null, false))
        .doesNotContain("\u001b", "\r", "\u009b", "\u202e")
        .contains("reason \"a [2J    \\\"; fault: none\"")
        .hasSizeLessThan(2000);
  }

  @Test
  void aPageAtItsSizeLimitKeepsTheWorstServedAndSaysWhichClientsItHas() throws IOException {
    Random random = new Random(1);
    List<History.Client> clients = new ArrayList<>();
    for (int number = 0; number < 300; number++) {
      List<History.Gap> gaps = new ArrayList<>();
      for (int i = 0; i < 50; i++) {
        byte[] noise = new byte[280];
        random.nextBytes(noise);
        gaps.add(new History.Gap(i, Base64.getEncoder().encodeToString(noise), true));
      }
      clients.add(
          new History.Client(number, "a", List.of(), gaps, List.of(), List.of(), null, null));
    }
    fixture.history = clients;
    fixture.add("pubsub", ResultFixture.CLEAN, 1);
    fixture.folder.save(fixture.result());
    JsonNode saved = ResultJson.readTree(fixture.file("result.json"));
    ((ObjectNode) saved.at("/runs/0/clients/299")).put("duplicated", 1).put("unexpected", 3);
    fixture.folder.write("result.json", saved.toString());

    ClientTimelines timelines =
        PageFactory.of(fixture.folder.result(), fixture.folder).body().stream()
            .filter(ClientTimelines.class::isInstance)
            .map(ClientTimelines.class::cast)
            .findFirst()
            .orElseThrow();
    List<Integer> held = new ArrayList<>();
    JsonNode last = null;
    for (ClientTimelines.Chunk chunk : timelines.runs().get(0).chunks()) {
      byte[] packed = Base64.getDecoder().decode(chunk.data());
      last = ResultJson.MAPPER.readTree(new GZIPInputStream(new ByteArrayInputStream(packed)));
      last.fieldNames().forEachRemaining(number -> held.add(Integer.valueOf(number)));
    }
    int below = held.size() - 1;
    assertThat(timelines.note()).contains("3 MB", "with a number below " + below + ".");
    assertThat(held.subList(0, below)).isEqualTo(IntStream.range(0, below).boxed().toList());
    assertThat(last.at("/299/0").asText()).contains("3 unexpected");
    assertThat(timelines.runs().get(0).complete()).isFalse();
    RenderedReport.render(fixture.folder);
    assertThat(Files.size(fixture.file("report.html"))).isBetween(3_000_000L, 3_500_000L);
  }
}
