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
 * Gives each owed job one fate. A job is <i>owed</i> if its send was acknowledged, if the producer
 * committed its change, or if it left an effect or a trace. Entities take the place of clients.
 */
public record JobChecker(CheckResult result, JobStatistics.Fates fates, LatencyLog latencies) {
  public static JobChecker check(JobHistory history, Instant start) {
    Schedule schedule = history.schedule();
    List<EntityCheck> entities =
        IntStream.range(0, schedule.rooms())
            .mapToObj(entity -> new EntityCheck(entity, history))
            .toList();
    List<Effect> firstEffects = new ArrayList<>();
    for (Effect effect : history.effects()) {
      if (entities.get(effect.job().entity()).add(effect.job().sequence())) {
        firstEffects.add(effect);
      }
    }
    entities.forEach(EntityCheck::close);

    CompletionTimes completions =
        new CompletionTimes(
            history,
            firstEffects,
            entities.stream().mapToLong(EntityCheck::firstPendingNanos).min().orElseThrow());
    Map<LossCause, Long> byCause = new EnumMap<>(LossCause.class);
    LossCause.OF_JOBS.forEach(
        cause -> byCause.put(cause, sum(entities, entityCheck -> entityCheck.lost(cause))));
    List<ClientTally> tallies = entities.stream().map(EntityCheck::tally).toList();
    FaultIndex faults = new FaultIndex(history.faults());
    var backlogFromNanos = new IdentityHashMap<FaultEvent, Long>();
    history
        .faults()
        .forEach(fault -> backlogFromNanos.put(fault, completions.backlogFromNanos(fault)));
    long controlEndNanos =
        backlogFromNanos.values().stream().reduce(ClientHistory.NEVER, Math::min);
    long owedAfterWarmup =
        sum(entities, entityCheck -> entityCheck.owedFrom(history.warmupNanos()));
    return new JobChecker(
        new CheckResult(
            published(history, entities),
            tallies.stream().map(ClientTally::tally).reduce(Tally.ZERO, Tally::plus),
            LossBreakdown.of(
                0, sum(entities, entityCheck -> entityCheck.lostBefore(controlEndNanos)), byCause),
            tallies,
            List.of(),
            completions.faults(),
            new History(
                History.FORMAT,
                entities.stream()
                    .map(entityCheck -> entityCheck.history(faults, backlogFromNanos))
                    .toList()),
            owedAfterWarmup,
            owedAfterWarmup,
            sum(
                entities,
                entityCheck ->
                    RoaringBitmap.andCardinality(
                        entityCheck.sequencesWith(PublishOutcome.FAILED), entityCheck.owed())),
            null,
            null,
            null),
        new JobStatistics.Fates(
            count(entities, Fate.DONE),
            count(entities, Fate.DUPLICATED),
            count(entities, Fate.DEAD_LETTERED),
            count(entities, Fate.PENDING),
            count(entities, Fate.LOST_SILENTLY)),
        completions.latencies(start));
  }

  private static PublishCounts published(JobHistory history, List<EntityCheck> entities) {
    return new PublishCounts(
        sum(
            entities,
            entityCheck ->
                entityCheck.sequencesWith(PublishOutcome.ACKNOWLEDGED).getLongCardinality()),
        sum(
            entities,
            entityCheck -> entityCheck.sequencesWith(PublishOutcome.FAILED).getLongCardinality()),
        sum(
            entities,
            entityCheck -> entityCheck.sequencesWith(PublishOutcome.UNKNOWN).getLongCardinality()),
        sum(
            entities,
            entityCheck ->
                RoaringBitmap.andNotCardinality(
                    entityCheck.sequencesWith(PublishOutcome.UNKNOWN), entityCheck.owed())),
        sum(entities, entityCheck -> entityCheck.lost(LossCause.REDIS)),
        LatencyPercentiles.millis(
            history
                .publishes()
                .longestOutageNanos(
                    entities.stream()
                        .map(entityCheck -> entityCheck.sequencesWith(PublishOutcome.ACKNOWLEDGED))
                        .toList())));
  }

  private static long count(List<EntityCheck> entities, Fate fate) {
    return sum(entities, entityCheck -> entityCheck.count(fate));
  }

  private static long sum(List<EntityCheck> entities, ToLongFunction<EntityCheck> count) {
    return entities.stream().mapToLong(count).sum();
  }
}
