package dev.fanoutbench.reports;

import static dev.fanoutbench.reports.ResultFixture.CLEAN;
import static dev.fanoutbench.reports.ResultFixture.LOSSY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.reports.files.FolderLock;
import dev.fanoutbench.reports.page.PageFactory;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.CapacityResult;
import dev.fanoutbench.reports.result.ExpectationResult;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.result.SuiteResult;
import dev.fanoutbench.reports.view.LineCharts;
import dev.fanoutbench.reports.view.PageSection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.HdrHistogram.HistogramLogProcessor;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

class ReportTest {
  private static final String NASTY = "=cmd(),</script><b>x\"&\u0001|[a](http://b)";

  @TempDir Path path;
  private ResultFixture fixture;

  @BeforeEach
  void createFixture() {
    fixture = new ResultFixture(path);
  }

  private Document xml(String file) throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(fixture.file(file).toFile());
  }

  @Test
  void aResultOpensAsItWasSaved() throws IOException {
    fixture.add("pubsub", LOSSY, 1).render();
    assertThat(fixture.folder.result()).isEqualTo(fixture.result());
  }

  @Test
  void theTextSaysWhatWasLostAndWhereTheReportIs() throws IOException {
    assertThat(fixture.add("pubsub", LOSSY, 1).render().text())
        .containsPattern("pubsub +100 +10 +10 +0 +0 +2 +5\\.00 +6\\.00")
        .contains(
            "pubsub lost 10 of 100 owed messages (10.00%) while clients were away, and told no client.")
        .endsWith(path.resolve("report.html") + "\n");
  }

  @Test
  void thePageHasItsSectionsInOrder() throws IOException {
    fixture.unfinished = 1;
    fixture.add("pubsub", LOSSY, 1).render();
    assertThat(fixture.file("report.html"))
        .content()
        .containsSubsequence(
            "<h2>Warnings",
            "<h2>Verdict",
            ">lost<",
            ">predicted<",
            ">10<",
            ">12<",
            "<h2>Delivery map",
            "<h2>Latency by percentile",
            "Steady",
            "During faults",
            "<h2>Over time",
            "<h2>Delivered in time",
            "<h2>Loss by cause",
            "<h2>The worst-served",
            "<h2>Resources",
            "<h2>Environment",
            "fanout-bench run sketch");
  }

  @Test
  void theShareDeliveredInTimeEndsAtWhatWasNotLost() throws IOException {
    fixture.add("pubsub", LOSSY, 1);
    LineCharts inTime = (LineCharts) section("Delivered in time");
    assertThat(inTime.charts().get(0).lines().get(0).points())
        .last()
        .extracting(LineCharts.Point::y)
        .isEqualTo(90.0);
  }

  @Test
  void theRateOverTimeIsThatOfOneRun() throws IOException {
    fixture.add("pubsub", LOSSY, 1, 2, 3);
    assertThat(((LineCharts) section("Over time")).charts().get(2).lines().get(0).points())
        .containsExactly(new LineCharts.Point(2.5, 45.0), new LineCharts.Point(3.5, 45.0));
  }

  @Test
  void aSweepHasALineForEachStrategy() throws IOException {
    for (String strategy : List.of("streams", "hybrid")) {
      for (int maxlen : List.of(10, 1000)) {
        fixture.settings = Map.of("strategy", strategy, "maxlen", maxlen);
        fixture.add(strategy + maxlen, maxlen == 10 ? LOSSY : CLEAN, 1);
      }
    }
    LineCharts.Chart loss = ((LineCharts) section("Sweep of maxlen")).charts().get(0);
    List<LineCharts.Point> falling =
        List.of(new LineCharts.Point(0, 10.0), new LineCharts.Point(1, 0.0));
    assertThat(loss.x().names()).containsExactly("10", "1000");
    assertThat(loss.lines())
        .containsExactly(
            new LineCharts.Line("streams", 0, falling), new LineCharts.Line("hybrid", 1, falling));
  }

  private PageSection section(String title) throws IOException {
    return PageFactory.of(fixture.result(), fixture.folder).body().stream()
        .filter(section -> section.title().equals(title))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void aLowerBoundIsMarkedAndNeverRanked() throws IOException {
    addCapacity("slow", 1000, CapacityResult.Limit.NODE);
    addCapacity("quick", 2000, CapacityResult.Limit.REDIS);
    addCapacity("unknown", 9000, CapacityResult.Limit.GENERATOR);
    assertThat(fixture.add("pubsub", LOSSY, 1).terminalText())
        .contains(
            "unknown generator >= 9,000",
            "quick held 2.00 times the rate of slow.",
            "first for unknown: that is a lower bound");
  }

  private void addCapacity(String name, double rate, CapacityResult.Limit limit) {
    CapacityResult.Point held =
        new CapacityResult.Point(rate, rate, 1, 1, 1, null, 1.0, 1.0, 1, "folder");
    fixture.capacities.add(new CapacityResult(name, held, limit, List.of(held)));
  }

  @Test
  void repeatsMergeTheirHistograms() throws IOException {
    fixture.deliveries = 1000;
    fixture.add("pubsub", LOSSY, 1).deliveries = 1;
    assertThat(fixture.add("pubsub", LOSSY, 500).terminalText())
        .contains("pubsub 1.00 1.00 1.00 500 ");
  }

  @Test
  void anInterruptedComparisonIsNotValid() throws IOException {
    fixture.unfinished = 2;
    RenderedReport report = fixture.add("pubsub", LOSSY, 1).render();
    assertThat(report.status()).isEqualTo(ResultStatus.INVALID);
    assertThat(report.text()).contains("Only 1 of 3 runs finished");
  }

  @Test
  void aSuiteShowsWhatFinishedAndWhatDidNot() throws IOException {
    ResultFixture first = new ResultFixture(path.resolve("first"));
    first.name = "first";
    first.folder.save(first.add("pubsub", LOSSY, 1).result());
    fixture.folder.save(new SuiteResult(1, List.of("first", "second"), null));
    RenderedReport report = RenderedReport.render(fixture.folder);
    assertThat(report.status()).isEqualTo(ResultStatus.INVALID);
    assertThat(report.text())
        .containsPattern("first +10\\.00%")
        .contains("Only 1 of 2 scenarios", "pubsub lost messages in 1 of its 1 scenario: first.");
    assertThat(fixture.file("report.html")).content().contains("./first/report.html");
    assertThat(first.file("report.html")).exists();
  }

  @Test
  void aFailedExpectationFailsInEveryFormat() throws Exception {
    fixture.expectationResults =
        List.of(
            new ExpectationResult("lost at most 0", "10", false),
            new ExpectationResult("gaps at most 0", "0", true));
    RenderedReport report = fixture.add("pubsub", LOSSY, 1).render();
    assertThat(report.status().exitCode()).isEqualTo(1);
    assertThat(xml("junit.xml").getElementsByTagName("testcase").getLength()).isEqualTo(3);
    assertThat(xml("junit.xml").getElementsByTagName("failure").getLength()).isEqualTo(1);
    assertThat(
            List.of(
                report.text(),
                Files.readString(fixture.file("summary.md")),
                Files.readString(fixture.file("report.html"))))
        .allMatch(text -> text.contains("expected lost at most 0, measured 10"));
  }

  @Test
  void namesAreEscapedInEveryFormat() throws Exception {
    fixture.name = NASTY;
    fixture.add(NASTY, LOSSY, 1).add("- item", CLEAN, 1).render();
    assertThat(fixture.file("report.html")).content().doesNotContain("<b>x");
    assertThat(fixture.file("summary.md"))
        .content()
        .doesNotContain("<b>x", "\n- item")
        .contains("\\|\\[a\\](http\\://b)");
    assertThat(xml("delivery-map.svg").getDocumentElement().getTextContent())
        .contains(NASTY.replace('\u0001', ' '));
    assertThat(xml("junit.xml").getDocumentElement().getAttribute("name"))
        .isEqualTo(NASTY.replace('\u0001', ' '));
    try (var csv = CSVFormat.RFC4180.parse(Files.newBufferedReader(fixture.file("clients.csv")))) {
      assertThat(csv.getRecords().get(1).toList())
          .startsWith("'" + NASTY, "1", "0", "'-room", "100", "90", "10");
    }
  }

  @Test
  void theSummaryOfTheLargestSweepFitsAComment() throws IOException {
    fixture.expectationResults = List.of(new ExpectationResult("lost at most 0", "10", false));
    for (int i = 0; i < 200; i++) {
      fixture.add("*_é".repeat(100) + i, LOSSY, 1);
    }
    fixture.render();
    assertThat(Files.size(fixture.file("summary.md"))).isLessThan(65_536);
    assertThat(fixture.file("summary.md"))
        .content()
        .contains("No variant meets the expectations.", "report.html");
  }

  @Test
  void hdrHistogramsOwnProcessorReadsTheIntervalLog() throws Exception {
    fixture.deliveries = 21;
    Path run = path.resolve(fixture.add("pubsub", LOSSY, 7).runs.get(0).folder());
    HistogramLogProcessor processor =
        new HistogramLogProcessor(
            new String[] {
              "-i",
              run.resolve("latency.hlog").toString(),
              "-o",
              path.resolve("processed").toString()
            });
    processor.start();
    processor.join(30_000);
    assertThat(List.of(path.resolve("processed.hgrm"), run.resolve("latency.hgrm")))
        .allSatisfy(
            file ->
                assertThat(file)
                    .content()
                    .containsPattern("Max += +7\\.00\\d, Total count += +42\\]"));
  }

  @Test
  void refusesToMisreadANewerResult() throws IOException {
    Files.writeString(path.resolve("result.json"), "{\"format\": 99}");
    assertThatThrownBy(fixture.folder::result).hasMessageContaining("needs a newer fanout-bench");
  }

  @ParameterizedTest
  @ValueSource(strings = {"result.json", "jmh.json", "survey.json"})
  void refusesToOverwriteAResult(String file) throws IOException {
    Files.writeString(path.resolve(file), "{}");
    assertThatThrownBy(() -> new FolderLock(path)).hasMessageContaining("already holds a result");
    assertThat(path.toFile().list()).containsExactly(file);
  }

  @Test
  void aFolderTakesOneRunAtATime() throws IOException {
    try (FolderLock first = new FolderLock(path)) {
      assertThatThrownBy(() -> new FolderLock(path)).hasMessageContaining("another run is writing");
    }
    new FolderLock(path).close();
    assertThat(path).isEmptyDirectory();
  }
}
