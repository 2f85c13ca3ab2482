package dev.fanoutbench.testbed.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.reports.result.FaultRecord;
import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.reports.result.Jobs.Fates;
import dev.fanoutbench.reports.result.Latency;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.testbed.ledger.JobEvidence.Effect;
import dev.fanoutbench.testbed.ledger.JobEvidence.JobId;
import dev.fanoutbench.testbed.ledger.JobEvidence.Trace;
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

/** Made-up runs of one entity, whose job {@code n} is due at {@code n} seconds. */
class JobLedgerTest {
  private final Map<Integer, Outcome> outcomes = new HashMap<>();
  private final List<Effect> effects = new ArrayList<>();
  private final Set<JobId> committed = new HashSet<>();
  private final Map<JobId, Trace> traces = new HashMap<>();
  private final List<Incident> incidents = new ArrayList<>();

  private static JobId job(int number) {
    return new JobId(0, number);
  }

  /** Each a tenth of a second after it was due. */
  private void done(int... jobs) {
    IntStream.of(jobs).forEach(job -> doneAt(job + 0.1, job));
  }

  private void doneAt(double seconds, int... jobs) {
    IntStream.of(jobs).forEach(job -> effects.add(new Effect(job(job), Story.at(seconds))));
  }

  private JobLedger check(int jobs, Cause... vanishing) {
    Schedule schedule = new Story(jobs).schedule;
    PublishLog publishes = new PublishLog(schedule);
    IntStream.range(0, jobs)
        .forEach(
            job ->
                publishes.settle(
                    0, job, outcomes.getOrDefault(job, Outcome.ACKNOWLEDGED), Story.at(job)));
    return JobLedger.check(
        new JobEvidence(
            schedule, publishes, effects, committed, traces, Set.of(vanishing), incidents, 0),
        Instant.EPOCH);
  }

  @Test
  void eachJobHasOneFateAndARepeatHidesNoLoss() {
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
    JobLedger checked = check(6, Cause.TRIMMED);

    assertThat(checked.fates()).isEqualTo(new Fates(1, 1, 1, 1, 2));
    assertThat(checked.ledger().totals())
        .extracting("owed", "lost", "duplicated")
        .containsExactly(6L, 2L, 2L);
    assertThat(checked.ledger().loss().byCause())
        .containsEntry(Cause.ACKNOWLEDGED, 1L)
        .containsEntry(Cause.TRIMMED, 1L);
  }

  @Test
  void aJobIsOwedOnceItsChangeIsCommittedThoughNobodyWasTold() {
    outcomes.putAll(Map.of(0, Outcome.UNKNOWN, 1, Outcome.UNKNOWN, 2, Outcome.FAILED));
    committed.add(job(0));
    Ledger ledger = check(3, Cause.UNSENT).ledger();

    assertThat(ledger.totals().owed()).isEqualTo(1);
    assertThat(ledger.loss().count(Cause.UNSENT)).isEqualTo(1);
    assertThat(ledger.published().notAccepted()).isEqualTo(2);
  }

  @Test
  void aLossWithTwoSuspectsIsChargedToNeither() {
    assertThat(check(1, Cause.TRIMMED, Cause.REDIS).ledger().loss().count(Cause.UNEXPLAINED))
        .isEqualTo(1);
  }

  @Test
  void aFaultLastsUntilItsBacklogIsDone() {
    incidents.add(new Incident("kill", Story.at(1.5), Story.at(3.5), Optional.empty()));
    done(0, 1);
    doneAt(4.5, 2, 3, 4);
    done(5);
    JobLedger checked = check(6);

    assertThat(checked.ledger().faults())
        .containsExactly(new FaultRecord("kill", 1500, 3500, 3000.0, 2500));
    assertThat(checked.latencies().total(LatencyLog.Phase.STEADY).getTotalCount()).isEqualTo(3);
    assertThat(Latency.of(checked.latencies().total(LatencyLog.Phase.FAULTS)).max())
        .isCloseTo(2500, within(5.0));
  }

  @Test
  void aFaultThatStrandsAJobNeverRecovers() {
    incidents.add(new Incident("kill", Story.at(0.5), Story.at(0.6), Optional.empty()));
    traces.put(job(0), Trace.WAITING);
    done(1);

    assertThat(check(2).ledger().faults().get(0).recoveryMs()).isNull();
  }

  @Test
  void aJobThatWaitedInABacklogIsLostToTheKill() {
    incidents.add(new Incident("kill", Story.at(4.5), Story.at(5), Optional.empty()));
    done(0, 3);
    doneAt(4.4, 1);
    done(5);
    traces.putAll(Map.of(job(2), Trace.ACKNOWLEDGED, job(4), Trace.ACKNOWLEDGED));
    Ledger ledger = check(6).ledger();

    assertThat(ledger.loss().withoutFault()).isZero();
    assertThat(lostRanges(ledger)).extracting(History.Range::fault).containsExactly("kill", "kill");
    assertThat(lostRanges(ledger).get(0).evidence()).contains("no longer pending");
  }

  @Test
  void aJobThatTakesLongMayStillBeInWorkAtTheKill() {
    incidents.add(new Incident("kill", Story.at(2.5), Story.at(3), Optional.empty()));
    doneAt(6, 1);

    assertThat(check(2, Cause.UNKEPT).ledger().loss().withoutFault()).isZero();
  }

  @Test
  void aJobThatWasPassedOverLongBeforeTheKillIsLostWithNoFault() {
    incidents.add(new Incident("kill", Story.at(4.5), Story.at(5), Optional.empty()));
    done(0, 2, 3, 4, 5);
    Ledger ledger = check(6, Cause.UNKEPT).ledger();

    assertThat(ledger.loss().withoutFault()).isEqualTo(1);
    assertThat(lostRanges(ledger)).singleElement().extracting(History.Range::fault).isNull();
  }

  private static List<History.Range> lostRanges(Ledger ledger) {
    return ledger.history().clients().iterator().next().ranges().stream()
        .filter(range -> range.cause() != null)
        .toList();
  }

  static IntStream seeds() {
    return IntStream.range(0, 200);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theLedgerAgreesWithCountingEachJobByItself(int seed) {
    Random random = new Random(seed);
    int jobs = 1 + random.nextInt(30);
    List<Integer> order = random.ints(random.nextInt(40), 0, jobs).boxed().toList();
    order.forEach(job -> doneAt(100, job));
    long[] fates = new long[5];
    long late = 0;
    for (int job = 0; job < jobs; job++) {
      outcomes.put(job, List.of(Outcome.values()).get(random.nextInt(3)));
      Trace trace = random.nextBoolean() ? null : List.of(Trace.values()).get(random.nextInt(3));
      traces.compute(job(job), (key, none) -> trace);
      int times = Collections.frequency(order, job);
      if (times > 0) {
        fates[times == 1 ? 0 : 1]++;
        late += Collections.max(order.subList(0, order.indexOf(job) + 1)) > job ? 1 : 0;
      } else if (trace != null || outcomes.get(job) == Outcome.ACKNOWLEDGED) {
        fates[trace == Trace.DEAD_LETTER ? 2 : trace == Trace.WAITING ? 3 : 4]++;
      }
    }
    JobLedger checked = check(jobs);

    assertThat(checked.fates())
        .isEqualTo(new Fates(fates[0], fates[1], fates[2], fates[3], fates[4]));
    assertThat(checked.ledger().totals().outOfOrder()).isEqualTo(late);
    assertThat(
            checked.ledger().history().clients().iterator().next().ranges().stream()
                .mapToLong(range -> range.last() - range.first() + 1L)
                .sum())
        .isEqualTo(LongStream.of(fates).sum() + late);
  }
}
