package dev.fanoutbench.chaos.run;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.reports.result.Closes;
import dev.fanoutbench.reports.result.Jobs;
import dev.fanoutbench.reports.result.Latency;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Sample;
import dev.fanoutbench.reports.result.Shards;
import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.ledger.Ledger;
import dev.fanoutbench.testbed.load.Pace;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** What one run measured, before it is judged. */
record Measurements(
    Workload.Checked checked, Sharding sharding, Map<String, String> redis, List<Sample> samples) {
  private static final List<Integer> DEADLINES_MS = List.of(10, 100, 1000);
  private static final int NOTABLE_LAG_MS = 5;
  private static final int NOTABLE_STALL_MS = 250;
  private static final int ON_TIME_MS = 100;

  static Measurements none(Sharding sharding) {
    return new Measurements(
        new Workload.Checked(Ledger.BLANK, new LatencyLog(Instant.now()), Pace.idle(), null),
        sharding,
        Map.of(),
        List.of());
  }

  Run judge(Trial trial, Remarks remarks) {
    remark(remarks);
    Variant variant = trial.variant();
    variant.warnings().forEach(remarks::warn);
    Run run = run(trial, remarks);
    return run.withExpectations(
        variant.expectations().stream().flatMap(each -> each.judge(run).stream()).toList());
  }

  /** A run that is not valid, and on which no expectation is judged. */
  Run withheld(Trial trial, String cause) {
    Remarks remarks = new Remarks();
    remarks.spoil(cause);
    return run(trial, remarks);
  }

  private Run run(Trial trial, Remarks remarks) {
    Variant variant = trial.variant();
    Ledger ledger = checked.ledger();
    LatencyLog latencies = checked.latencies();
    Histogram all = latencies.total(LatencyLog.Phase.values());
    return new Run(
        variant.name(),
        variant.labels(),
        trial.repeat(),
        trial.seed(),
        trial.folder(),
        remarks.valid(),
        warnings(remarks),
        List.of(),
        ledger.published(),
        ledger.totals(),
        ledger.loss(),
        Latency.of(all),
        Latency.of(latencies.total(LatencyLog.Phase.STEADY)),
        Latency.of(latencies.total(LatencyLog.Phase.FAULTS)),
        DEADLINES_MS.stream().map(ms -> deliveredWithin(ms, all)).toList(),
        ledger.faults(),
        checked.pace().figures(),
        redis,
        samples,
        ledger.clients(),
        checked.jobs(),
        sharding instanceof Sharding.None ? null : new Shards(sharding.count(), timedShare()),
        ledger.closes(),
        ledger.corrupted(),
        ledger.orders());
  }

  /** Doubts of the harness's own client come first, unless something has spoiled the run. */
  private static List<String> warnings(Remarks remarks) {
    return remarks.all().stream()
        .sorted(
            comparing(remark -> remarks.valid() && !remark.startsWith(CloseWarnings.OWN_CLIENT)))
        .toList();
  }

  private double timedShare() {
    Ledger ledger = checked.ledger();
    return ledger.timedAfterWarmup() == 0
        ? 1
        : (double) ledger.timedAfterWarmup() / (double) ledger.owedAfterWarmup();
  }

  private Run.Share deliveredWithin(int ms, Histogram nanos) {
    long inTime = nanos.getCountBetweenValues(0, MILLISECONDS.toNanos(ms));
    return new Run.Share(ms, (double) inTime / Math.max(1, checked.ledger().timedAfterWarmup()));
  }

  private void remark(Remarks remarks) {
    Ledger ledger = checked.ledger();
    LatencyLog latencies = checked.latencies();
    Jobs jobs = checked.jobs();
    if (ledger.totals().owed() == 0) {
      remarks.spoil(
          (jobs == null ? "no client was owed a message" : "no job was accepted")
              + ", so nothing was measured");
    }
    CloseWarnings.of(requireNonNullElse(ledger.closes(), Closes.NONE)).forEach(remarks::warn);
    long corrupted = requireNonNullElse(ledger.corrupted(), 0L);
    if (corrupted > 0) {
      remarks.warn(
          corrupted
              + (corrupted == 1 ? " copy" : " copies")
              + " arrived corrupted, with a payload other than the one published; a corrupted copy does not count as received");
    }
    if (ledger.loss().withoutFault() > 0) {
      remarks.warn(
          "loses with no fault: "
              + ledger.loss().withoutFault()
              + (jobs == null ? " deliveries" : " jobs")
              + " were lost outside any fault");
    }
    if (ledger.seenThoughFailed() > 0) {
      remarks.warn(
          ledger.seenThoughFailed()
              + " publishes were reported as failed, and still reached a client");
    }
    Latency latency = Latency.of(latencies.total(LatencyLog.Phase.values()));
    Latency lag = checked.pace().figures().scheduleLagMs();
    if (lag.p99() > NOTABLE_LAG_MS && lag.p99() > latency.p99() / 2) {
      remarks.warn(
          "the generator was "
              + Math.round(lag.p99())
              + " ms late at p99, which is much of the latency: the machine is busy");
    } else if (lag.max() > NOTABLE_STALL_MS) {
      remarks.warn(
          "the generator stalled for "
              + Math.round(lag.max())
              + " ms, which is part of the highest latencies");
    }
    if (jobs == null
        && !ledger.faults().isEmpty()
        && Latency.of(latencies.total(LatencyLog.Phase.STEADY)).p50() > ON_TIME_MS) {
      remarks.warn(
          "most messages take over "
              + ON_TIME_MS
              + " ms with no fault, so recovery times are overstated");
    }
  }
}
