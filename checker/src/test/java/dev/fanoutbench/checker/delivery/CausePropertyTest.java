package dev.fanoutbench.checker.delivery;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.delivery.NaiveModel.Message;
import dev.fanoutbench.checker.delivery.Simulation.Truth;
import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.Stay;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.Tally;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

/** Compares the checker's loss causes with the true ones of a simulated server. */
class CausePropertyTest {
  /** One lost message, with the checker's range for it and its true cause. */
  private record Finding(int tick, History.Range range, boolean isFirst, Truth truth) {}

  @Provide
  Arbitrary<SimulatedRun> runs() {
    Arbitrary<SimulatedRun.Episode> episodes =
        Combinators.combine(
                Arbitraries.integers().between(1, 25),
                Arbitraries.of(SimulatedRun.Disturbance.class),
                Arbitraries.integers().between(1, 25),
                Arbitraries.of(false, true))
            .as(SimulatedRun.Episode::new);
    Arbitrary<SimulatedRun.Client> clients =
        Combinators.combine(
                Arbitraries.of(SimulatedRun.Resume.class),
                Arbitraries.of(SimulatedRun.Gaps.class),
                episodes.list().ofMaxSize(4))
            .as(SimulatedRun.Client::new);
    return Combinators.combine(
            Arbitraries.integers().between(1, 3),
            Arbitraries.of(Simulation.TICKS, 40, 15, 6, 2),
            Arbitraries.of(1, 1, 3, 20),
            Arbitraries.integers()
                .between(0, Simulation.TICKS - 2)
                .list()
                .uniqueElements()
                .ofMaxSize(2),
            clients.list().ofMinSize(1).ofMaxSize(3))
        .as(
            (publishers, retention, readEvery, flushes, plans) ->
                new SimulatedRun(
                    publishers, retention, readEvery, flushes.stream().sorted().toList(), plans));
  }

  @Property(seed = "20261229", tries = 1000)
  void aReportedCauseIsTheTrueOne(@ForAll("runs") SimulatedRun run) {
    for (Finding finding : findings(run)) {
      Truth truth = finding.truth;
      Set<LossCause> right = EnumSet.of(truth.cause());
      if (!truth.announced() || run.readEvery() > 1) {
        right.add(LossCause.UNEXPLAINED);
      }
      if (!truth.announced() && truth.connected()) {
        right.add(LossCause.CONNECTED);
      }
      assertThat(finding.range.cause()).as("%s", finding).isIn(right);
      Statistics.collect(finding.range.cause());
    }
    Statistics.coverage(
        coverage ->
            LossCause.OF_MESSAGES.forEach(cause -> coverage.check(cause).count(n -> n > 100)));
  }

  @Property(seed = "20261229", tries = 500)
  void aLostRangeNamesItsFaultAndHasEvidence(@ForAll("runs") SimulatedRun run) {
    for (Finding finding : findings(run)) {
      Truth truth = finding.truth;
      boolean known = truth.fault() != null && truth.cause() == finding.range.cause();
      if (finding.isFirst && known) {
        assertThat(finding.range.fault()).as("%s", finding).isEqualTo(truth.fault());
      }
      assertThat(finding.range.evidence())
          .startsWith("The client ")
          .contains(finding.range.fate() == History.Fate.LOST_AND_TOLD ? "; a gap" : "; no gap");
      Statistics.collect(finding.isFirst && known);
    }
    Statistics.coverage(coverage -> coverage.check(true).count(n -> n > 100));
  }

  @Property(seed = "20261229", tries = 500)
  void lossWithNoFaultIsWhatWasCertainBeforeTheFirstFault(@ForAll("runs") SimulatedRun plan) {
    Simulation run = new Simulation(plan);
    long faultNanos =
        run.faults.stream().mapToLong(FaultEvent::fromNanos).min().orElse(ClientHistory.NEVER);
    List<Long> settled = new ArrayList<>();
    for (Simulation.Client client : run.clients) {
      client.lost.forEach(
          (tick, truth) -> {
            if (Simulation.at(tick + 10, 0) < faultNanos) {
              settled.add(truth.settledNanos());
            }
          });
    }
    long before = settled.stream().filter(nanos -> nanos < faultNanos).count();
    long wellBefore =
        settled.stream().filter(nanos -> nanos + Simulation.at(3, 0) < faultNanos).count();

    assertThat(CheckResult.check(run.history()).loss().withoutFault())
        .isBetween(wellBefore, before);
    Statistics.label("backlog").collect(before < settled.size());
    Statistics.label("backlog").coverage(coverage -> coverage.check(true).count(n -> n > 10));
    Statistics.label("early").collect(wellBefore > 0 && !run.faults.isEmpty());
    Statistics.label("early").coverage(coverage -> coverage.check(true).count(n -> n > 10));
  }

  @Property(seed = "20261229", tries = 200)
  void countsAgreeWithTheNaiveModel(@ForAll("runs") SimulatedRun plan) {
    Simulation run = new Simulation(plan);
    CheckResult checked = CheckResult.check(run.history());
    Set<Message> owed =
        IntStream.range(0, Simulation.TICKS).mapToObj(run::message).collect(toSet());
    for (int i = 0; i < run.clients.size(); i++) {
      Simulation.Client client = run.clients.get(i);
      Tally tally = checked.clients().get(i).tally();
      assertThat(tally)
          .usingRecursiveComparison()
          .ignoringFields("reconnects", "disconnects")
          .isEqualTo(NaiveModel.tally(run.schedule, 0, Stay.WHOLE_RUN, client.arrivals, owed));
      assertThat(tally.lost()).isEqualTo(client.lost.size());
      assertThat(List.of(tally.reconnects(), tally.disconnects()))
          .containsOnly((long) client.reconnects);
      Statistics.collect(tally.needlessGaps() > 0);
    }
    Statistics.coverage(coverage -> coverage.check(true).count(n -> n > 5));
  }

  private static List<Finding> findings(SimulatedRun plan) {
    Simulation run = new Simulation(plan);
    List<Finding> findings = new ArrayList<>();
    for (History.Client client : CheckResult.check(run.history()).history().clients()) {
      for (History.Range range : client.ranges()) {
        for (int n = range.first(); range.cause() != null && n <= range.last(); n++) {
          int tick = n * plan.publishers() + range.publisher();
          Truth truth = run.clients.get(client.client()).lost.get(tick);
          findings.add(new Finding(tick, range, n == range.first(), truth));
        }
      }
    }
    return findings;
  }
}
