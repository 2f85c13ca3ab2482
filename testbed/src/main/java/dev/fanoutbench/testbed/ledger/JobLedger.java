package dev.fanoutbench.testbed.ledger;

import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.reports.result.ClientTally;
import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.reports.result.History.Fate;
import dev.fanoutbench.reports.result.Jobs;
import dev.fanoutbench.reports.result.Latency;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.reports.result.Loss;
import dev.fanoutbench.reports.result.Published;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Tally;
import dev.fanoutbench.testbed.ledger.JobEvidence.Effect;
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
public record JobLedger(Ledger ledger, Jobs.Fates fates, LatencyLog latencies) {
  public static JobLedger check(JobEvidence evidence, Instant start) {
    Schedule schedule = evidence.schedule();
    List<EntityAccount> accounts =
        IntStream.range(0, schedule.rooms())
            .mapToObj(entity -> new EntityAccount(entity, evidence))
            .toList();
    List<Effect> firsts = new ArrayList<>();
    for (Effect effect : evidence.effects()) {
      if (accounts.get(effect.job().entity()).add(effect.job().sequence())) {
        firsts.add(effect);
      }
    }
    accounts.forEach(EntityAccount::close);

    Completions completions =
        new Completions(
            evidence,
            firsts,
            accounts.stream().mapToLong(EntityAccount::firstPendingNanos).min().orElseThrow());
    Map<Cause, Long> byCause = new EnumMap<>(Cause.class);
    Cause.OF_JOBS.forEach(
        cause -> byCause.put(cause, sum(accounts, account -> account.lost(cause))));
    List<ClientTally> tallies = accounts.stream().map(EntityAccount::tally).toList();
    FaultIndex faults = new FaultIndex(evidence.incidents());
    var backlogFromNanos = new IdentityHashMap<Incident, Long>();
    evidence
        .incidents()
        .forEach(fault -> backlogFromNanos.put(fault, completions.backlogFromNanos(fault)));
    long controlEndNanos = backlogFromNanos.values().stream().reduce(Testimony.NEVER, Math::min);
    long owedAfterWarmup = sum(accounts, account -> account.owedFrom(evidence.warmupNanos()));
    return new JobLedger(
        new Ledger(
            published(evidence, accounts),
            tallies.stream().map(ClientTally::tally).reduce(Tally.ZERO, Tally::plus),
            new Loss(0, sum(accounts, account -> account.lostBefore(controlEndNanos)), byCause),
            tallies,
            completions.faults(),
            new History(
                Result.FORMAT,
                accounts.stream()
                    .map(account -> account.history(faults, backlogFromNanos))
                    .toList()),
            owedAfterWarmup,
            owedAfterWarmup,
            sum(
                accounts,
                account ->
                    RoaringBitmap.andCardinality(account.with(Outcome.FAILED), account.owed()))),
        new Jobs.Fates(
            count(accounts, Fate.DONE),
            count(accounts, Fate.DUPLICATED),
            count(accounts, Fate.DEAD_LETTERED),
            count(accounts, Fate.PENDING),
            count(accounts, Fate.LOST_SILENTLY)),
        completions.latencies(start));
  }

  private static Published published(JobEvidence evidence, List<EntityAccount> accounts) {
    return new Published(
        sum(accounts, account -> account.with(Outcome.ACKNOWLEDGED).getLongCardinality()),
        sum(accounts, account -> account.with(Outcome.FAILED).getLongCardinality()),
        sum(accounts, account -> account.with(Outcome.UNKNOWN).getLongCardinality()),
        sum(
            accounts,
            account ->
                RoaringBitmap.andNotCardinality(account.with(Outcome.UNKNOWN), account.owed())),
        sum(accounts, account -> account.lost(Cause.REDIS)),
        Latency.millis(
            evidence
                .publishes()
                .longestOutageNanos(
                    accounts.stream()
                        .map(account -> account.with(Outcome.ACKNOWLEDGED))
                        .toList())));
  }

  private static long count(List<EntityAccount> accounts, Fate fate) {
    return sum(accounts, account -> account.count(fate));
  }

  private static long sum(List<EntityAccount> accounts, ToLongFunction<EntityAccount> count) {
    return accounts.stream().mapToLong(count).sum();
  }
}
