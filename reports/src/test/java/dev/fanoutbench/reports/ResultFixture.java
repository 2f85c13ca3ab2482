package dev.fanoutbench.reports;

import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.checker.result.LossBreakdown;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.PublishCounts;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.CapacityResult;
import dev.fanoutbench.reports.result.ExpectationResult;
import dev.fanoutbench.reports.result.GeneratorHealth;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** A synthetic result, saved in the same way as a real one. */
public final class ResultFixture {
  public static final Tally CLEAN = new Tally(100, 100, 0, 0, 0, 0, 0, 2, 2, 0, 0);
  public static final Tally LOSSY = new Tally(100, 90, 10, 10, 0, 0, 0, 2, 2, 0, 0);
  public static final Tally DUPLICATING = new Tally(100, 100, 0, 0, 7, 0, 0, 2, 2, 0, 0);

  public final ResultFolder folder;
  public final List<RunResult> runs = new ArrayList<>();
  public final List<CapacityResult> capacities = new ArrayList<>();
  public String name = "sketch";
  public int unfinished;

  // Values for the runs that are added next.
  public Map<String, Object> settings = Map.of("strategy", "pubsub");
  public List<ExpectationResult> expectationResults = List.of();
  public List<History.Client> history =
      List.of(client(0, "-room", List.of(range(0, 99, Fate.LIVE))));
  public Map<String, String> environment = Map.of("cpu", "one");
  public boolean valid = true;
  public long deliveries = 45;
  public long redisBytes = 1 << 20;

  public ResultFixture(Path path) {
    folder = new ResultFolder(path);
  }

  /** Returns a range of messages that are due every 100 ms. */
  public static History.Range range(int first, int last, Fate fate) {
    return new History.Range(
        0,
        first,
        last,
        100.0 * first,
        100.0 * last,
        fate,
        fate == Fate.LOST_SILENTLY ? LossCause.AWAY : null,
        null,
        null);
  }

  public static History.Client client(int number, String room, List<History.Range> ranges) {
    return new History.Client(number, room, List.of(), List.of(), ranges, List.of(), null, null);
  }

  /** Saves one run for each latency. Half its deliveries are steady, and half during a fault. */
  public ResultFixture add(String variant, Tally totals, double... millis) throws IOException {
    for (double ms : millis) {
      Histogram nanos = LatencyLog.newHistogram();
      nanos.recordValueWithCount(Math.round(ms * 1e6), deliveries);
      LatencyLog log = new LatencyLog(Instant.ofEpochSecond(1_000_000));
      log.add(2, LatencyLog.Phase.STEADY, nanos);
      log.add(3, LatencyLog.Phase.FAULTS, nanos);
      LatencyPercentiles latency = new LatencyPercentiles(2 * deliveries, ms, ms, ms, ms, ms);
      RunResult run =
          new RunResult(
              variant,
              settings,
              1 + (int) runs.stream().filter(each -> each.name().equals(variant)).count(),
              1,
              folder.newRunFolder(runs.size(), variant),
              valid,
              valid ? List.of() : List.of("node-1 exited unexpectedly"),
              expectationResults,
              new PublishCounts(100, 0, 0, 0, 0, 1),
              totals,
              LossBreakdown.of(12, 0, Map.of(LossCause.AWAY, totals.lost())),
              latency,
              latency,
              latency,
              List.of(new RunResult.Share(1000, 1 - totals.lostShare())),
              List.of(new FaultRecord("kill node 1", 3000, 4000, null, 3)),
              new GeneratorHealth(latency, 0.1),
              Map.of(),
              List.of(new ResourceSample(10_000, 0, 2000.0, null, null, redisBytes, null, null)),
              history.stream()
                  .map(client -> new ClientTally(client.client(), client.room(), totals))
                  .toList(),
              null,
              null,
              null,
              null,
              null,
              null,
              List.of());
      folder.save(run, log, new History(1, history));
      runs.add(run);
    }
    return this;
  }

  public ScenarioResult result() {
    return new ScenarioResult(
        ScenarioResult.FORMAT,
        Map.of("name", name, "question", "why?"),
        "set-up",
        environment,
        "fanout-bench run sketch",
        runs.size() + unfinished,
        runs,
        capacities,
        null,
        List.of(),
        List.of());
  }

  public RenderedReport render() throws IOException {
    folder.save(result());
    return RenderedReport.render(folder);
  }

  /** Returns the terminal report, on one line. */
  public String terminalText() throws IOException {
    return render().text().replaceAll("\\s+", " ");
  }

  public Path file(String file) {
    return folder.path().resolve(file);
  }
}
