package dev.fanoutbench.checker.jobs;

import dev.fanoutbench.checker.delivery.CheckResult;
import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.FaultIndex;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.checker.jobs.JobHistory.Effect;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.checker.result.LossBreakdown;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.PublishCounts;
import dev.fanoutbench.checker.result.Tally;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Gives each owed job one fate. A job is owed if the producer acknowledged or committed it, or if
 * anything shows that it got through. Entities take the place of clients.
 */
public record JobChecker(CheckResult checked, JobStatistics.Fates fates, LatencyLog latencies) {
  public static JobChecker check(JobHistory evidence, Instant start) {
    Schedule schedule = evidence.schedule();
    List<EntityCheck> accounts =
        IntStream.range(0, schedule.rooms())
            .mapToObj(entity -> new EntityCheck(entity, evidence))
            .toList();
    List<Effect> firsts = new ArrayList<>();
    for (Effect effect : evidence.effects()) {
      if (accounts.get(effect.job().entity()).add(effect.job().sequence())) {
        firsts.add(effect);
      }
    }
    accounts.forEach(EntityCheck::close);

    CompletionTimes completions =
        new CompletionTimes(
            evidence,
            firsts,
            accounts.stream().mapToLong(EntityCheck::firstPendingNanos).min().orElseThrow());
    Map<LossCause, Long> byCause = new EnumMap<>(LossCause.class);
    LossCause.OF_JOBS.forEach(
        cause -> byCause.put(cause, sum(accounts, account -> account.lost(cause))));
    List<ClientTally> tallies = accounts.stream().map(EntityCheck::tally).toList();
    FaultIndex faults = new FaultIndex(evidence.faults());
    var backlogFromNanos = new IdentityHashMap<FaultEvent, Long>();
    evidence
        .faults()
        .forEach(fault -> backlogFromNanos.put(fault, completions.backlogFromNanos(fault)));
    long controlEndNanos =
        backlogFromNanos.values().stream().reduce(ClientHistory.NEVER, Math::min);
    long owedAfterWarmup = sum(accounts, account -> account.owedFrom(evidence.warmupNanos()));
    return new JobChecker(
        new CheckResult(
            published(evidence, accounts),
            tallies.stream().map(ClientTally::tally).reduce(Tally.ZERO, Tally::plus),
            new LossBreakdown(
                0, sum(accounts, account -> account.lostBefore(controlEndNanos)), byCause),
            tallies,
            completions.faults(),
            new History(
                History.FORMAT,
                accounts.stream()
                    .map(account -> account.history(faults, backlogFromNanos))
                    .toList()),
            owedAfterWarmup,
            owedAfterWarmup,
            sum(
                accounts,
                account ->
                    RoaringBitmap.andCardinality(
                        account.with(PublishOutcome.FAILED), account.owed()))),
        new JobStatistics.Fates(
            count(accounts, Fate.DONE),
            count(accounts, Fate.DUPLICATED),
            count(accounts, Fate.DEAD_LETTERED),
            count(accounts, Fate.PENDING),
            count(accounts, Fate.LOST_SILENTLY)),
        completions.latencies(start));
  }

  private static PublishCounts published(JobHistory evidence, List<EntityCheck> accounts) {
    return new PublishCounts(
        sum(accounts, account -> account.with(PublishOutcome.ACKNOWLEDGED).getLongCardinality()),
        sum(accounts, account -> account.with(PublishOutcome.FAILED).getLongCardinality()),
        sum(accounts, account -> account.with(PublishOutcome.UNKNOWN).getLongCardinality()),
        sum(
            accounts,
            account ->
                RoaringBitmap.andNotCardinality(
                    account.with(PublishOutcome.UNKNOWN), account.owed())),
        sum(accounts, account -> account.lost(LossCause.REDIS)),
        LatencyPercentiles.millis(
            evidence
                .publishes()
                .longestOutageNanos(
                    accounts.stream()
                        .map(account -> account.with(PublishOutcome.ACKNOWLEDGED))
                        .toList())));
  }

  private static long count(List<EntityCheck> accounts, Fate fate) {
    return sum(accounts, account -> account.count(fate));
  }

  private static long sum(List<EntityCheck> accounts, ToLongFunction<EntityCheck> count) {
    return accounts.stream().mapToLong(count).sum();
  }
}
