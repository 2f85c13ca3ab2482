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

/** When jobs were first done, and what follows from that about latency and recovery. */
final class CompletionTimes {
  private final JobHistory evidence;
  private final List<Effect> firsts;
  private final long firstPendingNanos;

  /** {@code firsts} holds the first effect of each job, in order. */
  CompletionTimes(JobHistory evidence, List<Effect> firsts, long firstPendingNanos) {
    this.evidence = evidence;
    this.firsts = firsts;
    this.firstPendingNanos = firstPendingNanos;
  }

  List<FaultRecord> faults() {
    return evidence.faults().stream()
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

  /** A job is in faults if it waited at any time from a fault's start until that was cleared. */
  LatencyLog latencies(Instant start) {
    long[][] spells =
        evidence.faults().stream()
            .map(
                fault ->
                    new long[] {fault.fromNanos(), Math.max(fault.toNanos(), clearedNanos(fault))})
            .toArray(long[][]::new);
    LatencyLog log = new LatencyLog(start);
    firsts.stream()
        .filter(effect -> dueNanos(effect) >= evidence.warmupNanos())
        .collect(groupingBy(effect -> (int) NANOSECONDS.toSeconds(effect.atNanos())))
        .forEach(
            (second, effects) -> {
              Histogram steady = LatencyLog.newHistogram();
              Histogram faults = LatencyLog.newHistogram();
              for (Effect effect : effects) {
                long dueNanos = dueNanos(effect);
                boolean held =
                    Stream.of(spells)
                        .anyMatch(spell -> effect.atNanos() >= spell[0] && dueNanos <= spell[1]);
                (held ? faults : steady).recordValue(Math.max(0, effect.atNanos() - dueNanos));
              }
              log.add(second, LatencyLog.Phase.STEADY, steady);
              log.add(second, LatencyLog.Phase.FAULTS, faults);
            });
    return log;
  }

  /**
   * A lost job that was due before this time was not waiting in a backlog when a fault came: jobs
   * as late as it had been done, and none as early was still being worked off.
   */
  long backlogFromNanos(FaultEvent fault) {
    long controlEndNanos = FaultIndex.controlEndNanos(List.of(fault));
    long endNanos = controlEndNanos;
    // A worker that is busy with one job shows nothing for as long as a job takes.
    long workNanos =
        firsts.stream().mapToLong(effect -> effect.atNanos() - dueNanos(effect)).min().orElse(0);
    long passedNanos = 0;
    for (Effect effect : firsts) {
      if (effect.atNanos() < fault.fromNanos()) {
        passedNanos = Math.max(passedNanos, dueNanos(effect) + 1);
      }
      if (effect.atNanos() >= controlEndNanos - workNanos) {
        endNanos = Math.min(endNanos, dueNanos(effect));
      }
    }
    return Math.min(endNanos, passedNanos);
  }

  /** When the last job was done that was due before the fault's end. */
  private long clearedNanos(FaultEvent fault) {
    return firsts.stream()
        .filter(effect -> dueNanos(effect) <= fault.toNanos())
        .mapToLong(Effect::atNanos)
        .reduce(fault.fromNanos(), Math::max);
  }

  /**
   * The longest that no job at all was done while one was due, from the fault's start until it was
   * cleared.
   */
  private long longestSilenceNanos(FaultEvent fault) {
    long untilNanos = Math.max(fault.toNanos(), clearedNanos(fault));
    long longestNanos = 0;
    long lastNanos = fault.fromNanos();
    for (Effect effect : firsts) {
      if (effect.atNanos() - lastNanos > longestNanos && lastNanos <= untilNanos) {
        long waitingFromNanos =
            Math.max(lastNanos, Math.min(dueNanos(effect), nextDueNanos(lastNanos)));
        longestNanos = Math.max(longestNanos, effect.atNanos() - waitingFromNanos);
      }
      lastNanos = Math.max(lastNanos, effect.atNanos());
    }
    return lastNanos > untilNanos
        ? longestNanos
        : Math.max(longestNanos, evidence.schedule().lengthNanos() - nextDueNanos(lastNanos));
  }

  private long nextDueNanos(long afterNanos) {
    Schedule schedule = evidence.schedule();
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
    return evidence.schedule().dueNanos(effect.job().entity(), effect.job().sequence());
  }
}
