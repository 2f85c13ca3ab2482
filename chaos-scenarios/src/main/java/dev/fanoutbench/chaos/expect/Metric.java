package dev.fanoutbench.chaos.expect;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.chaos.config.ValueType;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.settings.WorkloadKind;
import dev.fanoutbench.checker.result.CloseStatistics;
import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.OrderAgreement;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A measurement of a run that an expectation can bound.
 *
 * @param measure computes the value from the run and the selected clients' tally; NaN if missing
 * @param perTopic whether the metric can be limited to the rooms of one topic
 */
public record Metric(
    String name, Unit unit, ToDoubleBiFunction<RunResult, Tally> measure, boolean perTopic) {
  /** The unit of a metric, which decides how its values are parsed and printed. */
  public enum Unit {
    COUNT,
    SHARE,
    BYTES,
    /** Stored in milliseconds. */
    TIME;

    public ValueType<Double> type() {
      return switch (this) {
        case COUNT -> ValueTypes.countLimit(1e15);
        case SHARE -> ValueTypes.percent(100);
        case BYTES -> {
          ValueType<Long> size = ValueTypes.size(0, 1L << 40);
          yield new ValueType<>(
              size.read().andThen(Long::doubleValue),
              bytes -> size.write().apply(Math.round(bytes)),
              size.schema(),
              false);
        }
        case TIME -> {
          ValueType<Duration> time = ValueTypes.duration(Duration.ZERO, Duration.ofDays(1));
          yield new ValueType<>(
              time.read().andThen(each -> each.toNanos() / 1e6),
              ms -> Units.format(Duration.ofNanos(Math.round(ms * 1e6))),
              time.schema(),
              false);
        }
      };
    }

    String format(double value) {
      if (!Double.isFinite(value)) {
        return Double.isNaN(value) ? "no figure" : "never";
      }
      return switch (this) {
        case COUNT, BYTES -> Long.toString(Math.round(value));
        case SHARE -> ValueTypes.plain(Math.round(value * 1e5) / 1e3) + "%";
        case TIME -> ValueTypes.plain(value) + "ms";
      };
    }
  }

  /** Returns the metrics of both workload kinds, without duplicates. */
  public static List<Metric> all() {
    Map<String, Metric> byName = new LinkedHashMap<>();
    Stream.of(WorkloadKind.values())
        .flatMap(kind -> of(kind).stream())
        .forEach(metric -> byName.putIfAbsent(metric.name, metric));
    return List.copyOf(byName.values());
  }

  static List<Metric> of(WorkloadKind kind) {
    List<Metric> all =
        new ArrayList<>(
            List.of(
                count("lost", Tally::lost),
                new Metric(
                    "lost-share",
                    Unit.SHARE,
                    (run, tally) -> (double) tally.lost() / tally.owed(),
                    true),
                count("duplicated", Tally::duplicated),
                count("out-of-order", Tally::outOfOrder),
                count("unexpected", Tally::unexpected),
                ofRun("lost-without-fault", Unit.COUNT, run -> run.loss().withoutFault())));
    all.addAll(kind == WorkloadKind.JOBS ? ofJobs() : ofClients());
    for (LossCause cause : kind == WorkloadKind.JOBS ? LossCause.OF_JOBS : LossCause.OF_MESSAGES) {
      all.add(ofRun("lost-" + cause, Unit.COUNT, run -> run.loss().count(cause)));
    }
    all.addAll(
        List.of(
            ofRun("publishes-failed", Unit.COUNT, run -> run.published().failed()),
            ofRun("publishes-unknown", Unit.COUNT, run -> run.published().unknown()),
            ofRun("publishes-not-accepted", Unit.COUNT, run -> run.published().notAccepted()),
            ofRun("publishes-lost-by-redis", Unit.COUNT, run -> run.published().lostByRedis()),
            ofRun("publish-outage", Unit.TIME, run -> run.published().longestOutageMs()),
            latency("p50", RunResult::latencyMs, LatencyPercentiles::p50),
            latency("p99", RunResult::latencyMs, LatencyPercentiles::p99),
            latency("p999", RunResult::latencyMs, LatencyPercentiles::p999),
            latency("max-latency", RunResult::latencyMs, LatencyPercentiles::max),
            latency("steady-p99", RunResult::latencySteadyMs, LatencyPercentiles::p99),
            worstFault(
                "recovery",
                fault -> requireNonNullElse(fault.recoveryMs(), Double.POSITIVE_INFINITY)),
            worstFault("silence", FaultRecord::longestSilenceMs)));
    return all;
  }

  private static List<Metric> ofClients() {
    return List.of(
        count("lost-silently", Tally::lostSilently),
        count("disconnects", Tally::disconnects),
        count("gaps", Tally::gaps),
        count("needless-gaps", Tally::needlessGaps),
        optional("corrupted", Unit.COUNT, RunResult::corrupted, count -> count),
        optional("differing-orders", Unit.COUNT, RunResult::orders, OrderAgreement::differingRooms),
        optional(
            "unexplained-closes",
            Unit.COUNT,
            RunResult::closes,
            CloseStatistics::closedUnexplained),
        optional(
            "unexplained-refusals",
            Unit.COUNT,
            RunResult::closes,
            CloseStatistics::refusedUnexplained),
        ofRun(
            "lost-vs-predicted",
            Unit.SHARE,
            run ->
                run.loss().predicted() == 0
                    ? Double.NaN
                    : run.totals().lost() / run.loss().predicted()));
  }

  private static List<Metric> ofJobs() {
    return List.of(
        jobs("done-once", Unit.COUNT, jobs -> jobs.fates().doneOnce()),
        jobs("done-more-than-once", Unit.COUNT, jobs -> jobs.fates().doneMoreThanOnce()),
        jobs("dead-lettered", Unit.COUNT, jobs -> jobs.fates().deadLettered()),
        jobs("still-pending", Unit.COUNT, jobs -> jobs.fates().stillPending()),
        jobs("fewest-attempts", Unit.COUNT, JobStatistics::fewestAttempts),
        jobs("most-attempts", Unit.COUNT, JobStatistics::mostAttempts),
        jobs("pending-entries", Unit.COUNT, jobs -> jobs.streams().pendingEntries()),
        jobs("memory-growth", Unit.BYTES, jobs -> Math.max(0, jobs.streams().growthBytes())),
        jobs("alarms", Unit.COUNT, jobs -> jobs.streams().alarms().size()));
  }

  private static Metric jobs(
      String name, Unit unit, Function<JobStatistics, @Nullable Number> value) {
    return optional(name, unit, RunResult::jobs, value);
  }

  /** Creates a metric from a part of the result that some runs lack. */
  private static <T> Metric optional(
      String name,
      Unit unit,
      Function<RunResult, @Nullable T> part,
      Function<T, @Nullable Number> value) {
    return ofRun(
        name,
        unit,
        run ->
            Optional.ofNullable(part.apply(run))
                .map(value)
                .map(Number::doubleValue)
                .orElse(Double.NaN));
  }

  private static Metric count(String name, ToLongFunction<Tally> count) {
    return new Metric(name, Unit.COUNT, (run, tally) -> count.applyAsLong(tally), true);
  }

  private static Metric ofRun(String name, Unit unit, ToDoubleFunction<RunResult> measure) {
    return new Metric(name, unit, (run, tally) -> measure.applyAsDouble(run), false);
  }

  private static Metric latency(
      String name,
      Function<RunResult, LatencyPercentiles> phase,
      ToDoubleFunction<LatencyPercentiles> percentile) {
    return ofRun(
        name,
        Unit.TIME,
        run ->
            phase.apply(run).count() == 0
                ? Double.NaN
                : percentile.applyAsDouble(phase.apply(run)));
  }

  private static Metric worstFault(String name, ToDoubleFunction<FaultRecord> measure) {
    return ofRun(
        name,
        Unit.TIME,
        run -> run.faults().stream().mapToDouble(measure).max().orElse(Double.NaN));
  }
}
