package dev.fanoutbench.reports;

import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyLog.Phase;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.checker.result.LossBreakdown;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.OrderAgreement;
import dev.fanoutbench.checker.result.PublishCounts;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.ExpectationResult;
import dev.fanoutbench.reports.result.GeneratorHealth;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.reports.result.RunResult;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/**
 * A synthetic run of 1,200 publishes to 10 clients, over 2 s of warm-up and 10 s more. A node is
 * killed at 5 s and is back at 6 s.
 */
public final class RunSpec {
  public static final Map<String, Object> SCENARIO =
      Map.of(
          "name",
          "spec",
          "warmup",
          "2s",
          "duration",
          "10s",
          "faults",
          List.of(Map.of("fault", "kill-node")));

  private static final double END_MS = 12_000;

  public final Map<String, Object> settings = new HashMap<>();
  public boolean valid = true;
  public List<ExpectationResult> expectationResults = List.of();
  public List<FaultRecord> faults = List.of(new FaultRecord("kill node 1", 5000, 6000, 500.0, 400));
  public long refused;
  public long swallowed;
  public long unanswered;

  /** The lost messages, all of which are due after warm-up. */
  public long lost;

  public long lostWithoutFault;
  public LossCause cause = LossCause.AWAY;
  public long corrupted;
  public long duplicated;
  public long outOfOrder;
  public long needlessGaps;
  public long differingRooms;
  public JobStatistics jobs;
  public List<History.Client> history = List.of();

  // Of the timed deliveries, 2% take the tail's time and the rest the median's.
  public double medianMs = 2;
  public double tailMs = 10;
  public long timed = 10_000;

  /** The share of timed deliveries that are steady. The rest take {@link #faultMs}. */
  public double steadyShare = 1;

  public double faultMs = 300;

  // CPU ms for each second of steady state. Start-up, the restart and the drain cost far more.
  public Double nodeCpu = 100.0;
  public Double redisCpu = 20.0;
  public Long redisBytes = 1L << 20;

  /** Returns the latencies, spread evenly over the ten seconds after warm-up. */
  public LatencyLog log() {
    LatencyLog log = new LatencyLog(Instant.EPOCH);
    long each = timed / 10;
    long steady = Math.round((double) each * steadyShare);
    Histogram calm = LatencyLog.newHistogram();
    calm.recordValueWithCount(Math.round(medianMs * 1e6), steady - steady / 50);
    calm.recordValueWithCount(Math.round(tailMs * 1e6), steady / 50);
    Histogram late = LatencyLog.newHistogram();
    late.recordValueWithCount(Math.round(faultMs * 1e6), each - steady);
    byte[] calmBytes = LatencyLog.encode(calm);
    for (int second = 2; second < 12; second++) {
      log.add(new LatencyLog.Interval(second, Phase.STEADY, calmBytes));
      log.add(second, Phase.FAULTS, late);
    }
    return log;
  }

  public RunResult run(String name, int repeat, String folder, LatencyLog log) {
    long accepted = 1200 - refused - swallowed;
    long owed = 10 * accepted;
    LatencyPercentiles all = LatencyPercentiles.of(log.total(Phase.values()));
    Map<String, Object> labels = new HashMap<>(settings);
    labels.putIfAbsent(jobs == null ? "strategy" : "worker", name);
    return new RunResult(
        name,
        labels,
        repeat,
        repeat,
        folder,
        valid,
        List.of(),
        expectationResults,
        new PublishCounts(accepted - unanswered, refused, swallowed + unanswered, swallowed, 0, 1),
        new Tally(
            owed,
            owed - lost,
            lost,
            lost,
            duplicated,
            outOfOrder,
            0,
            200,
            200,
            needlessGaps,
            needlessGaps),
        LossBreakdown.of(0, lostWithoutFault, Map.of(cause, lost)),
        all,
        LatencyPercentiles.of(log.total(Phase.STEADY)),
        LatencyPercentiles.of(log.total(Phase.FAULTS)),
        List.of(new RunResult.Share(1000, (double) timed / (double) (timed + lost))),
        faults,
        new GeneratorHealth(all, 0.1),
        Map.of(),
        IntStream.rangeClosed(0, 28).mapToObj(i -> sample(500.0 * i)).toList(),
        List.of(),
        jobs,
        null,
        null,
        corrupted,
        new OrderAgreement(differingRooms, List.of(), 1),
        null,
        List.of());
  }

  private ResourceSample sample(double atMs) {
    double extraMs =
        Math.min(atMs, 2000)
            + Math.max(0, Math.min(atMs, 7000) - 5000)
            + Math.max(0, atMs - END_MS);
    return new ResourceSample(
        atMs,
        0,
        nodeCpu == null ? null : nodeCpu * atMs / 1000 + Math.signum(nodeCpu) * extraMs,
        null,
        redisCpu == null ? null : redisCpu * atMs / 1000,
        redisBytes,
        null,
        null);
  }
}
