package dev.fanoutbench.checker.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fanoutbench.checker.delivery.CheckResult;
import dev.fanoutbench.checker.delivery.HistoryBuilder;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.checker.jobs.JobHistory.Effect;
import dev.fanoutbench.checker.jobs.JobHistory.JobId;
import dev.fanoutbench.checker.jobs.JobHistory.Trace;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.JobStatistics.Fates;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.checker.result.LossCause;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks synthetic runs of one entity, whose job {@code n} is due at {@code n} seconds. */
class JobCheckerTest {
  private final Map<Integer, PublishOutcome> outcomes = new HashMap<>();
  private final List<Effect> effects = new ArrayList<>();
  private final Set<JobId> committed = new HashSet<>();
  private final Map<JobId, Trace> traces = new HashMap<>();
  private final List<FaultEvent> faults = new ArrayList<>();

  private static JobId job(int number) {
    return new JobId(0, number);
  }

  /** Completes each job a tenth of a second after it was due. */
  private void done(int... jobs) {
    IntStream.of(jobs).forEach(job -> doneAt(job + 0.1, job));
  }

  private void doneAt(double seconds, int... jobs) {
    IntStream.of(jobs)
        .forEach(job -> effects.add(new Effect(job(job), HistoryBuilder.at(seconds))));
  }

  private JobChecker check(int jobs, LossCause... vanishing) {
    Schedule schedule = new HistoryBuilder(jobs).schedule;
    PublishLog publishes = new PublishLog(schedule);
    IntStream.range(0, jobs)
        .forEach(
            job ->
                publishes.settle(
                    0,
                    job,
                    outcomes.getOrDefault(job, PublishOutcome.ACKNOWLEDGED),
                    HistoryBuilder.at(job)));
    return JobChecker.check(
        new JobHistory(
            schedule, publishes, effects, committed, traces, Set.of(vanishing), faults, 0),
        Instant.EPOCH);
  }

  @Test
  void eachJobHasOneFateAndADuplicateDoesNotHideALoss() {
    done(0, 1, 1, 1);
    traces.putAll(
        Map.of(
            job(0),
            Trace.DEAD_LETTER,
            job(2),
            Trace.DEAD_LETTER,
            job(3),
            Trace.WAITING,
            job(4),
            Trace.ACKNOWLEDGED));
    JobChecker checked = check(6, LossCause.TRIMMED);

    assertThat(checked.fates()).isEqualTo(new Fates(1, 1, 1, 1, 2));
    assertThat(checked.result().totals())
        .extracting("owed", "lost", "duplicated")
        .containsExactly(6L, 2L, 2L);
    assertThat(checked.result().loss().byCause())
        .containsEntry(LossCause.ACKNOWLEDGED, 1L)
        .containsEntry(LossCause.TRIMMED, 1L);
  }

  @Test
  void aJobIsOwedOnceItsChangeIsCommittedEvenIfUnacknowledged() {
    outcomes.putAll(
        Map.of(0, PublishOutcome.UNKNOWN, 1, PublishOutcome.UNKNOWN, 2, PublishOutcome.FAILED));
    committed.add(job(0));
    CheckResult checked = check(3, LossCause.UNSENT).result();

    assertThat(checked.totals().owed()).isEqualTo(1);
    assertThat(checked.loss().count(LossCause.UNSENT)).isEqualTo(1);
    assertThat(checked.published().notAccepted()).isEqualTo(2);
  }

  @Test
  void aLossWithTwoPossibleCausesIsUnexplained() {
    assertThat(
            check(1, LossCause.TRIMMED, LossCause.REDIS)
                .result()
                .loss()
                .count(LossCause.UNEXPLAINED))
        .isEqualTo(1);
  }

  @Test
  void aFaultLastsUntilItsBacklogIsDone() {
    faults.add(
        new FaultEvent("kill", HistoryBuilder.at(1.5), HistoryBuilder.at(3.5), Optional.empty()));
    done(0, 1);
    doneAt(4.5, 2, 3, 4);
    done(5);
    JobChecker checked = check(6);

    assertThat(checked.result().faults())
        .containsExactly(new FaultRecord("kill", 1500, 3500, 3000.0, 2500));
    assertThat(checked.latencies().total(LatencyLog.Phase.STEADY).getTotalCount()).isEqualTo(3);
    assertThat(LatencyPercentiles.of(checked.latencies().total(LatencyLog.Phase.FAULTS)).max())
        .isCloseTo(2500, within(5.0));
  }

  @Test
  void aFaultHasNoRecoveryTimeIfAJobStaysPending() {
    faults.add(
        new FaultEvent("kill", HistoryBuilder.at(0.5), HistoryBuilder.at(0.6), Optional.empty()));
    traces.put(job(0), Trace.WAITING);
    done(1);

    assertThat(check(2).result().faults().get(0).recoveryMs()).isNull();
  }

  @Test
  void aJobThatWaitedInABacklogIsLostToTheKill() {
    faults.add(
        new FaultEvent("kill", HistoryBuilder.at(4.5), HistoryBuilder.at(5), Optional.empty()));
    done(0, 3);
    doneAt(4.4, 1);
    done(5);
    traces.putAll(Map.of(job(2), Trace.ACKNOWLEDGED, job(4), Trace.ACKNOWLEDGED));
    CheckResult checked = check(6).result();

    assertThat(checked.loss().withoutFault()).isZero();
    assertThat(lostRanges(checked))
        .extracting(History.Range::fault)
        .containsExactly("kill", "kill");
    assertThat(lostRanges(checked).get(0).evidence()).contains("no longer pending");
  }

  @Test
  void aSlowJobMayStillBeRunningAtTheKill() {
    faults.add(
        new FaultEvent("kill", HistoryBuilder.at(2.5), HistoryBuilder.at(3), Optional.empty()));
    doneAt(6, 1);

    assertThat(check(2, LossCause.UNKEPT).result().loss().withoutFault()).isZero();
  }

  @Test
  void aJobSkippedLongBeforeTheKillIsLostWithNoFault() {
    faults.add(
        new FaultEvent("kill", HistoryBuilder.at(4.5), HistoryBuilder.at(5), Optional.empty()));
    done(0, 2, 3, 4, 5);
    CheckResult checked = check(6, LossCause.UNKEPT).result();

    assertThat(checked.loss().withoutFault()).isEqualTo(1);
    assertThat(lostRanges(checked)).singleElement().extracting(History.Range::fault).isNull();
  }

  private static List<History.Range> lostRanges(CheckResult checked) {
    return checked.history().clients().iterator().next().ranges().stream()
        .filter(range -> range.cause() != null)
        .toList();
  }

  static IntStream seeds() {
    return IntStream.range(0, 200);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theCheckerAgreesWithCountingEachJobSeparately(int seed) {
    Random random = new Random(seed);
    int jobs = 1 + random.nextInt(30);
    List<Integer> order = random.ints(random.nextInt(40), 0, jobs).boxed().toList();
    order.forEach(job -> doneAt(100, job));
    long[] fates = new long[5];
    long late = 0;
    for (int job = 0; job < jobs; job++) {
      outcomes.put(job, List.of(PublishOutcome.values()).get(random.nextInt(3)));
      Trace trace = random.nextBoolean() ? null : List.of(Trace.values()).get(random.nextInt(3));
      traces.compute(job(job), (key, none) -> trace);
      int times = Collections.frequency(order, job);
      if (times > 0) {
        fates[times == 1 ? 0 : 1]++;
        late += Collections.max(order.subList(0, order.indexOf(job) + 1)) > job ? 1 : 0;
      } else if (trace != null || outcomes.get(job) == PublishOutcome.ACKNOWLEDGED) {
        fates[trace == Trace.DEAD_LETTER ? 2 : trace == Trace.WAITING ? 3 : 4]++;
      }
    }
    JobChecker checked = check(jobs);

    assertThat(checked.fates())
        .isEqualTo(new Fates(fates[0], fates[1], fates[2], fates[3], fates[4]));
    assertThat(checked.result().totals().outOfOrder()).isEqualTo(late);
    assertThat(
            checked.result().history().clients().iterator().next().ranges().stream()
                .mapToLong(range -> range.last() - range.first() + 1L)
                .sum())
        .isEqualTo(LongStream.of(fates).sum() + late);
  }
}
