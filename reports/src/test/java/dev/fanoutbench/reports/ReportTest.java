package dev.fanoutbench.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.reports.files.Claim;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.Report;
import dev.fanoutbench.reports.result.Capacity;
import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.reports.result.ClientTally;
import dev.fanoutbench.reports.result.FaultRecord;
import dev.fanoutbench.reports.result.Generator;
import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.reports.result.Latency;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.reports.result.Loss;
import dev.fanoutbench.reports.result.Published;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Sample;
import dev.fanoutbench.reports.result.Status;
import dev.fanoutbench.reports.result.Tally;
import dev.fanoutbench.reports.result.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogProcessor;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final Tally LOSSY = new Tally(100, 90, 10, 10, 0, 0, 0, 2, 2, 0, 0);

  @TempDir Path path;
  private final List<Run> runs = new ArrayList<>();

  private final List<Capacity> capacities = new ArrayList<>();

  /** Saves a run whose deliveries all took the same time. */
  private void add(String name, int count, int millis, Verdict... verdicts) throws IOException {
    Histogram nanos = LatencyLog.newHistogram();
    nanos.recordValueWithCount(millis * 1_000_000L, count);
    LatencyLog log = new LatencyLog(Instant.ofEpochSecond(1_000_000));
    log.add(2, LatencyLog.Phase.STEADY, nanos);
    log.add(3, LatencyLog.Phase.FAULTS, nanos);
    Latency latency = Latency.of(log.total(LatencyLog.Phase.values()));
    ResultFolder folder = new ResultFolder(path);
    Run run =
        new Run(
            name,
            Map.of("strategy", "pubsub"),
            runs.size() + 1,
            1,
            folder.newRunFolder(runs.size(), name),
            true,
            List.of(),
            List.of(verdicts),
            new Published(100, 0, 0, 0, 0, 1),
            LOSSY,
            new Loss(10, 0, Map.of(Cause.AWAY, 10L)),
            latency,
            latency,
            latency,
            Collections.nCopies(3, new Run.Share(1000, 0.9)),
            List.of(new FaultRecord("kill node 1", 1, 2, null, 3)),
            new Generator(latency, 0.1),
            Map.of(),
            List.of(new Sample(0, 0, 0.0, null, null, null, null, null)),
            List.of(new ClientTally(0, "-room", LOSSY)));
    folder.save(run, log, new History(1, List.of()));
    runs.add(run);
  }

  private Report render(int planned) throws IOException {
    ResultFolder folder = new ResultFolder(path);
    folder.save(
        new Result(
            Result.FORMAT,
            Map.of("name", "</script><b>x", "question", "why?"),
            "set-up",
            Map.of(),
            null,
            planned,
            runs,
            capacities,
            null));
    return Report.render(folder);
  }

  @Test
  void aResultOpensAsItWasSaved() throws IOException {
    add("pubsub", 10, 1);
    assertThat(render(1).result().runs()).isEqualTo(runs);
  }

  @Test
  void theTextSaysWhatWasLostAndWhereTheReportIs() throws IOException {
    add("pubsub", 10, 1);
    assertThat(render(1).text())
        .containsPattern("pubsub +100 +10 +10 +0 +0 +2 +5\\.00")
        .contains("pubsub lost messages while clients were away, and told no client.")
        .endsWith(path.resolve("report.html") + "\n");
  }

  @Test
  void aLowerBoundIsMarkedAndNeverRanked() throws IOException {
    add("pubsub", 10, 1);
    addCapacity("slow", 1000, Capacity.Limit.NODE);
    addCapacity("quick", 2000, Capacity.Limit.REDIS);
    addCapacity("unknown", 9000, Capacity.Limit.GENERATOR);
    assertThat(render(1).text().replaceAll("\\s+", " "))
        .contains(
            "unknown generator >= 9,000",
            "quick held 2.00 times the rate of slow.",
            "first for unknown: that is a lower bound");
  }

  private void addCapacity(String name, double rate, Capacity.Limit limit) {
    Capacity.Point held = new Capacity.Point(rate, rate, 1, 1, 1, null, 1.0, 1.0, 1, "folder");
    capacities.add(new Capacity(name, held, limit, List.of(held)));
  }

  @Test
  void repeatsMergeTheirHistograms() throws IOException {
    add("pubsub", 1000, 1);
    add("pubsub", 1, 500);
    assertThat(render(2).text()).containsPattern("pubsub +1\\.00 +1\\.00 +1\\.00 +500 ");
  }

  @Test
  void anInterruptedComparisonIsNotValid() throws IOException {
    add("pubsub", 10, 1);
    Report report = render(3);
    assertThat(report.result().status()).isEqualTo(Status.INVALID);
    assertThat(report.text()).contains("Only 1 of 3 runs finished");
  }

  @Test
  void aFailedExpectationFailsInEveryForm() throws Exception {
    add(
        "pubsub",
        10,
        1,
        new Verdict("lost at most 0", "10", false),
        new Verdict("gaps at most 0", "0", true));
    Report report = render(1);
    var junit =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(path.resolve("junit.xml").toFile());
    assertThat(report.result().status().exitCode()).isEqualTo(1);
    assertThat(junit.getElementsByTagName("failure").getLength()).isEqualTo(1);
    assertThat(
            List.of(
                report.text(),
                Files.readString(path.resolve("summary.md")),
                Files.readString(path.resolve("report.html"))))
        .allMatch(text -> text.contains("expected lost at most 0, measured 10"));
  }

  @Test
  void textStaysText() throws IOException {
    add("=cmd(),</script><b>x", 10, 1);
    render(1);
    assertThat(path.resolve("report.html")).content().doesNotContain("<b>x");
    assertThat(path.resolve("summary.md")).content().doesNotContain("<b>x");
    try (var csv = CSVFormat.RFC4180.parse(Files.newBufferedReader(path.resolve("clients.csv")))) {
      assertThat(csv.getRecords().get(1).toList())
          .startsWith("'=cmd(),</script><b>x", "1", "0", "'-room", "100", "90", "10");
    }
  }

  @Test
  void hdrHistogramsOwnProcessorReadsTheIntervalLog() throws Exception {
    add("pubsub", 21, 7);
    Path run = path.resolve(runs.get(0).folder());
    Path out = path.resolve("processed");
    HistogramLogProcessor processor =
        new HistogramLogProcessor(
            new String[] {"-i", run.resolve("latency.hlog").toString(), "-o", out.toString()});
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
  void refusesToOverwriteAResultOrToMisreadANewerOne() throws IOException {
    Files.writeString(path.resolve("result.json"), "{\"format\": 99}");
    assertThatThrownBy(() -> new Claim(path)).hasMessageContaining("already holds a result");
    assertThatThrownBy(() -> new ResultFolder(path).result())
        .hasMessageContaining("needs a newer fanout-bench");
  }
}
