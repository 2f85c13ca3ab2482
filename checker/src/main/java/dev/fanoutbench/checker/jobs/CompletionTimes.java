package dev.fanoutbench.checker.jobs;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.groupingBy;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.FaultIndex;
import dev.fanoutbench.checker.jobs.JobHistory.Effect;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Derives latency and recovery times from when each job was first done. */
final class CompletionTimes {
  private final JobHistory history;
  private final List<Effect> firstEffects;
  private final long firstPendingNanos;

  /** {@code firstEffects} holds the first effect of each job, in commit order. */
  CompletionTimes(JobHistory history, List<Effect> firstEffects, long firstPendingNanos) {
    this.history = history;
    this.firstEffects = firstEffects;
    this.firstPendingNanos = firstPendingNanos;
  }

  List<FaultRecord> faults() {
    return history.faults().stream()
        .map(
            fault ->
                new FaultRecord(
                    fault.description(),
                    LatencyPercentiles.millis(fault.fromNanos()),
                    LatencyPercentiles.millis(fault.toNanos()),
                    firstPendingNanos <= fault.toNanos()
                        ? null
                        : LatencyPercentiles.millis(clearedNanos(fault) - fault.fromNanos()),
                    LatencyPercentiles.millis(longestSilenceNanos(fault))))
        .toList();
  }

  /**
   * Returns the latencies. A job counts under faults if it waited at any time between a fault's
   * start and the clearing of that fault's backlog.
   */
  LatencyLog latencies(Instant start) {
    long[][] faultPeriods =
        history.faults().stream()
            .map(
                fault ->
                    new long[] {fault.fromNanos(), Math.max(fault.toNanos(), clearedNanos(fault))})
            .toArray(long[][]::new);
    LatencyLog log = new LatencyLog(start);
    firstEffects.stream()
        .filter(effect -> dueNanos(effect) >= history.warmupNanos())
        .collect(groupingBy(effect -> (int) NANOSECONDS.toSeconds(effect.atNanos())))
        .forEach(
            (second, effects) -> {
              Histogram steady = LatencyLog.newHistogram();
              Histogram faults = LatencyLog.newHistogram();
              for (Effect effect : effects) {
                long dueNanos = dueNanos(effect);
                boolean duringFault =
                    Stream.of(faultPeriods)
                        .anyMatch(period -> effect.atNanos() >= period[0] && dueNanos <= period[1]);
                (duringFault ? faults : steady)
                    .recordValue(Math.max(0, effect.atNanos() - dueNanos));
              }
              log.add(second, LatencyLog.Phase.STEADY, steady);
              log.add(second, LatencyLog.Phase.FAULTS, faults);
            });
    return log;
  }

  /**
   * Returns the due time at which a fault's backlog begins. A lost job that was due earlier was not
   * waiting when the fault came: jobs as late had been done, and none as early was still in
   * progress.
   */
  long backlogFromNanos(FaultEvent fault) {
    long controlEndNanos = FaultIndex.controlEndNanos(List.of(fault));
    long endNanos = controlEndNanos;
    // A busy worker shows no effect for as long as one job takes.
    long workNanos =
        firstEffects.stream()
            .mapToLong(effect -> effect.atNanos() - dueNanos(effect))
            .min()
            .orElse(0);
    long passedNanos = 0;
    for (Effect effect : firstEffects) {
      if (effect.atNanos() < fault.fromNanos()) {
        passedNanos = Math.max(passedNanos, dueNanos(effect) + 1);
      }
      if (effect.atNanos() >= controlEndNanos - workNanos) {
        endNanos = Math.min(endNanos, dueNanos(effect));
      }
    }
    return Math.min(endNanos, passedNanos);
  }

  /** Returns when a fault's backlog was cleared: the last first effect of a job due by its end. */
  private long clearedNanos(FaultEvent fault) {
    return firstEffects.stream()
        .filter(effect -> dueNanos(effect) <= fault.toNanos())
        .mapToLong(Effect::atNanos)
        .reduce(fault.fromNanos(), Math::max);
  }

  /**
   * Returns the longest time in which a job was due and none was done, between the fault's start
   * and the clearing of its backlog.
   */
  private long longestSilenceNanos(FaultEvent fault) {
    long untilNanos = Math.max(fault.toNanos(), clearedNanos(fault));
    long longestNanos = 0;
    long lastNanos = fault.fromNanos();
    for (Effect effect : firstEffects) {
      if (effect.atNanos() - lastNanos > longestNanos && lastNanos <= untilNanos) {
        long waitingFromNanos =
            Math.max(lastNanos, Math.min(dueNanos(effect), nextDueNanos(lastNanos)));
        longestNanos = Math.max(longestNanos, effect.atNanos() - waitingFromNanos);
      }
      lastNanos = Math.max(lastNanos, effect.atNanos());
    }
    return lastNanos > untilNanos
        ? longestNanos
        : Math.max(longestNanos, history.schedule().lengthNanos() - nextDueNanos(lastNanos));
  }

  private long nextDueNanos(long afterNanos) {
    Schedule schedule = history.schedule();
    return IntStream.range(0, schedule.tracks())
        .mapToLong(
            entity -> {
              int next = schedule.firstDueFrom(entity, afterNanos);
              return next < schedule.messagesIn(entity)
                  ? schedule.dueNanos(entity, next)
                  : ClientHistory.NEVER;
            })
        .min()
        .orElseThrow();
  }

  private long dueNanos(Effect effect) {
    return history.schedule().dueNanos(effect.job().entity(), effect.job().sequence());
  }
}
