package dev.fanoutbench.chaos.run;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.checker.delivery.CheckResult;
import dev.fanoutbench.checker.history.DelayLog;
import dev.fanoutbench.checker.result.CloseStatistics;
import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.loadgen.publish.PacingStatistics;
import dev.fanoutbench.reports.result.CompressionUse;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ShardSplit;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** The raw measurements of one run, before its expectations are checked. */
record RunMeasurements(
    Workload.Outcome outcome,
    ShardingMode sharding,
    Map<String, String> redis,
    List<ResourceSample> samples) {
  private static final List<Integer> DEADLINES_MS = List.of(10, 100, 1000);
  private static final int NOTABLE_LAG_MS = 5;
  private static final int NOTABLE_STALL_MS = 250;
  private static final long ON_TIME_MS = Duration.ofNanos(DelayLog.ON_TIME_NANOS).toMillis();

  static RunMeasurements none(ShardingMode sharding) {
    return new RunMeasurements(
        new Workload.Outcome(
            CheckResult.EMPTY,
            new LatencyLog(Instant.now()),
            PacingStatistics.empty(),
            null,
            CompressionUse.NONE),
        sharding,
        Map.of(),
        List.of());
  }

  RunResult evaluate(RunRequest request, RunWarnings diagnostics) {
    diagnose(diagnostics);
    Variant variant = request.variant();
    variant.warnings().forEach(diagnostics::warn);
    RunResult run = toResult(request, diagnostics);
    return run.withExpectations(
        variant.expectations().stream().flatMap(each -> each.evaluate(run).stream()).toList());
  }

  /** Returns an invalid result, in which no expectation is checked. */
  RunResult invalidResult(RunRequest request, String cause) {
    RunWarnings diagnostics = new RunWarnings();
    diagnostics.invalidate(cause);
    return toResult(request, diagnostics);
  }

  private RunResult toResult(RunRequest request, RunWarnings diagnostics) {
    Variant variant = request.variant();
    CheckResult result = outcome.result();
    LatencyLog latencies = outcome.latencies();
    Histogram all = latencies.total(LatencyLog.Phase.values());
    return new RunResult(
        variant.name(),
        variant.labels(),
        request.repeat(),
        request.seed(),
        request.folder(),
        diagnostics.valid(),
        warnings(diagnostics),
        List.of(),
        result.published(),
        result.totals(),
        result.loss(),
        LatencyPercentiles.of(all),
        LatencyPercentiles.of(latencies.total(LatencyLog.Phase.STEADY)),
        LatencyPercentiles.of(latencies.total(LatencyLog.Phase.FAULTS)),
        DEADLINES_MS.stream().map(ms -> deliveredWithin(ms, all)).toList(),
        result.faults(),
        outcome.pacing().health(),
        redis,
        samples,
        result.clients(),
        outcome.jobs(),
        sharding instanceof ShardingMode.None
            ? null
            : new ShardSplit(sharding.count(), timedShare()),
        result.closes(),
        result.corrupted(),
        result.orders(),
        outcome.compression().offered() == 0 ? null : outcome.compression(),
        result.subscriptions());
  }

  /** Returns the warnings. In a valid run, those that suspect the harness's client come first. */
  private static List<String> warnings(RunWarnings diagnostics) {
    return diagnostics.warnings().stream()
        .sorted(
            comparing(
                warning -> diagnostics.valid() && !warning.startsWith(CloseWarnings.OWN_CLIENT)))
        .toList();
  }

  private double timedShare() {
    CheckResult result = outcome.result();
    return result.timedAfterWarmup() == 0
        ? 1
        : (double) result.timedAfterWarmup() / (double) result.owedAfterWarmup();
  }

  private RunResult.Share deliveredWithin(int ms, Histogram nanos) {
    long inTime = nanos.getCountBetweenValues(0, MILLISECONDS.toNanos(ms));
    return new RunResult.Share(
        ms, (double) inTime / Math.max(1, outcome.result().timedAfterWarmup()));
  }

  private void diagnose(RunWarnings diagnostics) {
    CheckResult result = outcome.result();
    LatencyLog latencies = outcome.latencies();
    JobStatistics jobs = outcome.jobs();
    if (result.totals().owed() == 0) {
      diagnostics.invalidate(
          (jobs == null ? "no client was owed a message" : "no job was accepted")
              + ", so nothing was measured");
    }
    CloseWarnings.of(requireNonNullElse(result.closes(), CloseStatistics.NONE))
        .forEach(diagnostics::warn);
    CompressionUse compression = outcome.compression();
    if (compression.negotiated() < compression.offered()) {
      diagnostics.warn(
          "the server declined compression on %d of %d connections"
              .formatted(compression.offered() - compression.negotiated(), compression.offered()));
    }
    long corrupted = requireNonNullElse(result.corrupted(), 0L);
    if (corrupted > 0) {
      diagnostics.warn(
          corrupted
              + (corrupted == 1 ? " copy" : " copies")
              + " arrived corrupted, with a payload other than the one published; a corrupted copy does not count as received");
    }
    if (result.loss().withoutFault() > 0) {
      diagnostics.warn(
          "loses with no fault: "
              + result.loss().withoutFault()
              + (jobs == null ? " deliveries" : " jobs")
              + " were lost outside any fault");
    }
    if (result.seenThoughFailed() > 0) {
      diagnostics.warn(
          result.seenThoughFailed()
              + " publishes were reported as failed, and still reached a client");
    }
    LatencyPercentiles latency = LatencyPercentiles.of(latencies.total(LatencyLog.Phase.values()));
    LatencyPercentiles lag = outcome.pacing().health().scheduleLagMs();
    if (lag.p99() > NOTABLE_LAG_MS && lag.p99() > latency.p99() / 2) {
      diagnostics.warn(
          "the generator was "
              + Math.round(lag.p99())
              + " ms late at p99, which is much of the latency: the machine is busy");
    } else if (lag.max() > NOTABLE_STALL_MS) {
      diagnostics.warn(
          "the generator stalled for "
              + Math.round(lag.max())
              + " ms, which is part of the highest latencies");
    }
    if (jobs == null
        && !result.faults().isEmpty()
        && LatencyPercentiles.of(latencies.total(LatencyLog.Phase.STEADY)).p50() > ON_TIME_MS) {
      diagnostics.warn(
          "most messages take over "
              + ON_TIME_MS
              + " ms with no fault, so recovery times are overstated");
    }
  }
}
