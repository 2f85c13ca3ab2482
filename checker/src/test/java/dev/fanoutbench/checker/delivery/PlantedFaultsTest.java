package dev.fanoutbench.checker.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.LossBreakdown;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.PublishCounts;
import dev.fanoutbench.checker.result.Tally;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlantedFaultsTest {
  @Test
  void aFlawlessRunHasNoFindings() {
    CheckResult checked = new HistoryBuilder(4).client("0 1 2 3").client("0 1 2 3").check();
    assertThat(checked.totals()).isEqualTo(new Tally(8, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0));
  }

  @Test
  void aLossAndADuplicateDoNotCancel() {
    Tally tally = new HistoryBuilder(4).client("0 1 1 3").check().totals();
    assertThat(tally).isEqualTo(new Tally(4, 3, 1, 1, 1, 0, 0, 0, 0, 0, 0));
  }

  @Test
  void lossesAtBothEndsCount() {
    assertThat(new HistoryBuilder(6).client("2 3").check().totals().lost()).isEqualTo(4);
  }

  @Test
  void onlyFirstCopiesAreOutOfOrder() {
    Tally tally = new HistoryBuilder(5).client("0 3 1 2 1 4 0").check().totals();
    assertThat(tally).isEqualTo(new Tally(5, 5, 0, 0, 2, 2, 0, 0, 0, 0, 0));
  }

  @Test
  void aMessageThatWasNeverScheduledIsUnexpected() {
    assertThat(new HistoryBuilder(2).client("0 1 7").check().totals().unexpected()).isEqualTo(1);
  }

  @Test
  void anUnknownPublishIsOwedOnceAnyClientHasSeenIt() {
    CheckResult checked =
        new HistoryBuilder(4)
            .publish(PublishOutcome.UNKNOWN, 1, 2)
            .client("0 1 3")
            .client("0 3")
            .check();
    assertThat(checked.clients())
        .extracting(client -> client.tally().lost())
        .containsExactly(0L, 1L);
    assertThat(checked.published()).isEqualTo(new PublishCounts(2, 0, 2, 1, 0, 2001));
  }

  @Test
  void anOutageOfOneRoomShowsThoughOthersGoOn() {
    Schedule schedule =
        Schedule.of(
            new TrafficShape(2, 0, 1, 2, TrafficShape.Arrivals.CONSTANT, 1, Duration.ofSeconds(10)),
            0);
    PublishLog log = new PublishLog(schedule);
    schedule.forEach(
        (room, n) ->
            log.settle(
                room,
                n,
                room == 1 && n >= 2 && n <= 6 ? PublishOutcome.FAILED : PublishOutcome.ACKNOWLEDGED,
                schedule.dueNanos(room, n)));
    assertThat(
            log.longestOutageNanos(
                List.of(
                    log.sequencesWith(PublishOutcome.ACKNOWLEDGED, 0),
                    log.sequencesWith(PublishOutcome.ACKNOWLEDGED, 1))))
        .isEqualTo(HistoryBuilder.at(4));
  }

  @Test
  void aFailedPublishIsOwedToNobody() {
    CheckResult checked =
        new HistoryBuilder(3).publish(PublishOutcome.FAILED, 1).client("0 2").check();
    assertThat(checked.totals().owed()).isEqualTo(2);
    assertThat(checked.totals().lost()).isZero();
  }

  @Test
  void aGapCoversOnlyTheLossAtItsPosition() {
    Tally tally = new HistoryBuilder(9).client("0 trimmed 3 4 6 reset 7 8").check().totals();
    assertThat(tally).isEqualTo(new Tally(9, 6, 3, 1, 0, 0, 0, 0, 0, 2, 1));
  }

  @Test
  void timeAwayPredictsTheLoss() {
    CheckResult checked = new HistoryBuilder(10).client("0 1 -@1.5 +@4.5 5 6 7 8 9").check();
    assertThat(checked.loss().predicted()).isEqualTo(3.0);
    assertThat(checked.loss().count(LossCause.AWAY)).isEqualTo(3);
    assertThat(checked.totals().reconnects()).isEqualTo(1);
  }

  @Test
  void lossWellBeforeTheFirstFaultIsLossWithNoFault() {
    LossBreakdown loss =
        new HistoryBuilder(8).fault(5.5, 6, false).client("0 2 3 4 7").check().loss();
    assertThat(loss.withoutFault()).isEqualTo(1);
  }

  @Test
  void aBacklogThatAKillDiscardsIsNotLossWithNoFault() {
    CheckResult checked =
        new HistoryBuilder(9).fault(5.5, 6, false).client("0@3 1@4 2@5 -@5.5 +@6.5 7 8").check();
    assertThat(checked.totals().lost()).isEqualTo(4);
    assertThat(checked.loss().withoutFault()).isZero();
  }

  @Test
  void whatASlowServerSkippedBeforeTheFaultIsLossWithNoFault() {
    CheckResult checked =
        new HistoryBuilder(9).fault(5.5, 6, false).client("0@3 2@5 -@5.5 +@6.5 7 8").check();
    assertThat(checked.loss().withoutFault()).isEqualTo(1);
  }

  @Test
  void anAbsenceThatBeganBeforeTheFirstFaultIsLossWithNoFault() {
    LossBreakdown loss =
        new HistoryBuilder(9).fault(5.5, 6, false).client("0 1 -@1.5 +@6.5 7 8").check().loss();
    assertThat(loss.withoutFault()).isEqualTo(3);
  }

  @Test
  void messagesSkippedAtAResumeAreSeamLossThoughRedisLosesThemLater() {
    assertOnly(
        LossCause.SEAM,
        2,
        new HistoryBuilder(7)
            .flush(5.5, 0, 1, 2, 3, 4, 5)
            .streamHolds(false, 6)
            .client("0 -@0.5 >@2.5 3 4 5 6"));
  }

  @Test
  void aGapAloneDoesNotProveTrimming() {
    assertOnly(
        LossCause.UNEXPLAINED,
        2,
        new HistoryBuilder(7).streamHolds(true, 5, 6).client("0 -@0.5 >@2.5 notice 3 4 5 6"));
  }

  @Test
  void eachLossGetsTheCauseThatTheEvidenceShows() {
    assertOnly(LossCause.CONNECTED, 1, new HistoryBuilder(3).client("0 2"));
    assertOnly(
        LossCause.SEAM,
        1,
        new HistoryBuilder(4).streamHolds(false, 0, 1, 2, 3).client("0 -@0.5 >@2.5 2 3"));
    assertOnly(
        LossCause.TRIMMED,
        2,
        new HistoryBuilder(5).streamHolds(true, 3, 4).client("0 -@0.5 >@3.5 trimmed 3 4"));
    assertOnly(
        LossCause.REDIS,
        2,
        new HistoryBuilder(5)
            .fault(2.5, 2.7, true)
            .streamHolds(false, 0, 3, 4)
            .client("0 -@0.5 >@3.5 3 4"));
    assertOnly(
        LossCause.UNEXPLAINED, 1, new HistoryBuilder(3).streamHolds(false, 0, 2).client("0 2"));
  }

  @Test
  void missingAcknowledgedWritesCountAsLostByRedis() {
    CheckResult checked =
        new HistoryBuilder(5)
            .fault(2.5, 2.7, true)
            .streamHolds(false, 0, 3, 4)
            .client("0 1 2 3 4")
            .check();
    assertThat(checked.published().lostByRedis()).isEqualTo(2);
  }

  @Test
  void entriesTrimmedBeforeARedisFaultDoNotCountAsLostByRedis() {
    CheckResult checked =
        new HistoryBuilder(7)
            .flush(5.5, 3, 4, 5)
            .streamHolds(false, 6)
            .client("0 -@0.5 >@4.5 trimmed 3 4 5 reset 6")
            .check();
    assertThat(checked.published().lostByRedis()).isEqualTo(3);
    assertThat(checked.loss().count(LossCause.TRIMMED)).isEqualTo(2);
  }

  @Test
  void laterTrimmingDoesNotHideWhatRedisLost() {
    CheckResult checked =
        new HistoryBuilder(7)
            .flush(2.5, 0, 1, 2)
            .streamHolds(true, 5, 6)
            .client("0 -@0.5 >@3.5 reset 3 4 5 6")
            .check();
    assertThat(checked.published().lostByRedis()).isEqualTo(3);
    assertThat(checked.loss().count(LossCause.REDIS)).isEqualTo(2);
  }

  @Test
  void theSilenceAfterABriefFaultInAQuietRoomIsAttributedToIt() {
    CheckResult checked =
        new HistoryBuilder(6).fault(1.5, 1.5, false).client("0 1 -@1.5 >@4.5 2 3 4 5").check();
    assertThat(checked.faults())
        .containsExactly(new FaultRecord("fault", 1500, 1500, 3501.0, 2500));
  }

  @Test
  void delaysLongBeforeOrAfterAFaultAreNotAttributedToIt() {
    CheckResult checked =
        new HistoryBuilder(8).fault(3.4, 3.5, false).client("0 1@1.5 2 3 4 5 6@6.5 7").check();
    assertThat(checked.faults()).containsExactly(new FaultRecord("fault", 3400, 3500, 0.0, 0));
  }

  @Test
  void recoveryEndsWithTheFirstMessageThatIsOnTimeAgain() {
    CheckResult checked =
        new HistoryBuilder(6).fault(1.5, 3.5, false).client("0 1 2@3.5 3@3.6 4 5").check();
    assertThat(checked.faults())
        .containsExactly(new FaultRecord("fault", 1500, 3500, 2501.0, 1500));
  }

  @ParameterizedTest
  @CsvSource({
    "0 -@9 >@12 1@12 2, 3000, 2000", // Late, and nothing else is due for 8 s.
    "0 -@9 +@12 2, 1100, 100", // Lost.
    "0 -@9 +@12, 11100, 10100", // Both are lost, and the room stays quiet to the end.
    "0 -@9, , 20000" // The client never returns.
  })
  void aQuietRoomAddsNothingToRecoveryOrSilence(
      String events, Double recoveryMs, double silenceMs) {
    assertThat(new HistoryBuilder(3, 10).fault(9, 12, false).client(events).check().faults())
        .containsExactly(new FaultRecord("fault", 9000, 12_000, recoveryMs, silenceMs));
  }

  @Test
  void twoLateMessagesInAQuietRoomAreTwoDelays() {
    CheckResult checked =
        new HistoryBuilder(3, 10)
            .fault(9, 12, false)
            .fault(19, 21, false)
            .client("0 1@12 2@21")
            .check();
    assertThat(checked.faults())
        .extracting(FaultRecord::recoveryMs)
        .containsExactly(3000.0, 2000.0);
  }

  @Test
  void inAQuietRoomADelayBelongsToTheFaultThatWasLast() {
    CheckResult checked =
        new HistoryBuilder(3, 10).fault(2, 3, false).fault(9, 12, false).client("0 1@12 2").check();
    assertThat(checked.faults()).extracting(FaultRecord::recoveryMs).containsExactly(0.0, 3000.0);
  }

  @Test
  void aClientThatReceivesNothingMoreNeverRecovers() {
    assertThat(
            new HistoryBuilder(6)
                .fault(1.5, 2.5, false)
                .client("0 1")
                .check()
                .faults()
                .get(0)
                .recoveryMs())
        .isNull();
  }

  @Test
  void theHistoryDistinguishesLiveReplayedDuplicatedAndLost() {
    History history = new HistoryBuilder(7).client("0 1 -@1.5 >@3.5 1 2 3 4 6").check().history();
    assertThat(history.clients().iterator().next().ranges())
        .extracting(History.Range::first, History.Range::last, History.Range::fate)
        .containsExactly(
            tuple(0, 1, History.Fate.LIVE),
            tuple(1, 1, History.Fate.DUPLICATED),
            tuple(2, 3, History.Fate.REPLAYED),
            tuple(4, 4, History.Fate.LIVE),
            tuple(5, 5, History.Fate.LOST_SILENTLY),
            tuple(6, 6, History.Fate.LIVE));
  }

  private static void assertOnly(LossCause cause, long count, HistoryBuilder builder) {
    CheckResult checked = builder.check();
    assertThat(checked.totals().lost()).isEqualTo(count);
    assertThat(checked.loss().byCause()).containsEntry(cause, count);
  }
}
