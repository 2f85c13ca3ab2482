package dev.fanoutbench.testbed.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.reports.result.FaultRecord;
import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.reports.result.Loss;
import dev.fanoutbench.reports.result.Published;
import dev.fanoutbench.reports.result.Tally;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlantedFaultsTest {
  @Test
  void aFlawlessRunHasNoFindings() {
    Ledger ledger = new Story(4).client("0 1 2 3").client("0 1 2 3").check();
    assertThat(ledger.totals()).isEqualTo(new Tally(8, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0));
  }

  @Test
  void aLossAndADuplicateDoNotCancel() {
    Tally tally = new Story(4).client("0 1 1 3").check().totals();
    assertThat(tally).isEqualTo(new Tally(4, 3, 1, 1, 1, 0, 0, 0, 0, 0, 0));
  }

  @Test
  void lossesAtBothEndsCount() {
    assertThat(new Story(6).client("2 3").check().totals().lost()).isEqualTo(4);
  }

  @Test
  void onlyFirstCopiesAreOutOfOrder() {
    Tally tally = new Story(5).client("0 3 1 2 1 4 0").check().totals();
    assertThat(tally).isEqualTo(new Tally(5, 5, 0, 0, 2, 2, 0, 0, 0, 0, 0));
  }

  @Test
  void aMessageThatWasNeverScheduledIsUnexpected() {
    assertThat(new Story(2).client("0 1 7").check().totals().unexpected()).isEqualTo(1);
  }

  @Test
  void anUnknownPublishIsOwedOnceAnyClientHasSeenIt() {
    Ledger ledger =
        new Story(4).publish(Outcome.UNKNOWN, 1, 2).client("0 1 3").client("0 3").check();
    assertThat(ledger.clients())
        .extracting(client -> client.tally().lost())
        .containsExactly(0L, 1L);
    assertThat(ledger.published()).isEqualTo(new Published(2, 0, 2, 1, 0, 2001));
  }

  @Test
  void anOutageOfOneRoomShowsThoughOthersGoOn() {
    Schedule schedule =
        Schedule.of(
            new Traffic(2, 0, 1, 2, Traffic.Arrivals.CONSTANT, 1, Duration.ofSeconds(10)), 0);
    PublishLog log = new PublishLog(schedule);
    schedule.forEach(
        (room, n) ->
            log.settle(
                room,
                n,
                room == 1 && n >= 2 && n <= 6 ? Outcome.FAILED : Outcome.ACKNOWLEDGED,
                schedule.dueNanos(room, n)));
    assertThat(
            log.longestOutageNanos(
                List.of(log.with(Outcome.ACKNOWLEDGED, 0), log.with(Outcome.ACKNOWLEDGED, 1))))
        .isEqualTo(Story.at(4));
  }

  @Test
  void aFailedPublishIsOwedToNobody() {
    Ledger ledger = new Story(3).publish(Outcome.FAILED, 1).client("0 2").check();
    assertThat(ledger.totals().owed()).isEqualTo(2);
    assertThat(ledger.totals().lost()).isZero();
  }

  @Test
  void aGapSignalsOnlyTheHoleThatItStandsIn() {
    Tally tally = new Story(9).client("0 trimmed 3 4 6 reset 7 8").check().totals();
    assertThat(tally).isEqualTo(new Tally(9, 6, 3, 1, 0, 0, 0, 0, 0, 2, 1));
  }

  @Test
  void timeAwayPredictsTheLoss() {
    Ledger ledger = new Story(10).client("0 1 -@1.5 +@4.5 5 6 7 8 9").check();
    assertThat(ledger.loss().predicted()).isEqualTo(3.0);
    assertThat(ledger.loss().count(Cause.AWAY)).isEqualTo(3);
    assertThat(ledger.totals().reconnects()).isEqualTo(1);
  }

  @Test
  void lossWellBeforeTheFirstFaultIsLossWithNoFault() {
    Loss loss = new Story(8).fault(5.5, 6, false).client("0 2 3 4 7").check().loss();
    assertThat(loss.withoutFault()).isEqualTo(1);
  }

  @Test
  void aBacklogThatAKillDiscardsIsNotLossWithNoFault() {
    Ledger ledger = new Story(9).fault(5.5, 6, false).client("0@3 1@4 2@5 -@5.5 +@6.5 7 8").check();
    assertThat(ledger.totals().lost()).isEqualTo(4);
    assertThat(ledger.loss().withoutFault()).isZero();
  }

  @Test
  void aSlowServerStillAnswersForWhatItSkippedBeforeTheFault() {
    Ledger ledger = new Story(9).fault(5.5, 6, false).client("0@3 2@5 -@5.5 +@6.5 7 8").check();
    assertThat(ledger.loss().withoutFault()).isEqualTo(1);
  }

  @Test
  void anAbsenceThatBeganBeforeTheFirstFaultIsLossWithNoFault() {
    Loss loss = new Story(9).fault(5.5, 6, false).client("0 1 -@1.5 +@6.5 7 8").check().loss();
    assertThat(loss.withoutFault()).isEqualTo(3);
  }

  @Test
  void aResumeAnswersForWhatRedisLosesOnlyLater() {
    assertOnly(
        Cause.SEAM,
        2,
        new Story(7)
            .flush(5.5, 0, 1, 2, 3, 4, 5)
            .streamHolds(false, 6)
            .client("0 -@0.5 >@2.5 3 4 5 6"));
  }

  @Test
  void aGapAloneDoesNotProveTrimming() {
    assertOnly(
        Cause.UNEXPLAINED,
        2,
        new Story(7).streamHolds(true, 5, 6).client("0 -@0.5 >@2.5 notice 3 4 5 6"));
  }

  @Test
  void eachLossGetsTheCauseThatTheEvidenceShows() {
    assertOnly(Cause.CONNECTED, 1, new Story(3).client("0 2"));
    assertOnly(
        Cause.SEAM, 1, new Story(4).streamHolds(false, 0, 1, 2, 3).client("0 -@0.5 >@2.5 2 3"));
    assertOnly(
        Cause.TRIMMED, 2, new Story(5).streamHolds(true, 3, 4).client("0 -@0.5 >@3.5 trimmed 3 4"));
    assertOnly(
        Cause.REDIS,
        2,
        new Story(5).fault(2.5, 2.7, true).streamHolds(false, 0, 3, 4).client("0 -@0.5 >@3.5 3 4"));
    assertOnly(Cause.UNEXPLAINED, 1, new Story(3).streamHolds(false, 0, 2).client("0 2"));
  }

  @Test
  void redisIsChargedWithAcknowledgedWritesThatAreGone() {
    Ledger ledger =
        new Story(5).fault(2.5, 2.7, true).streamHolds(false, 0, 3, 4).client("0 1 2 3 4").check();
    assertThat(ledger.published().lostByRedis()).isEqualTo(2);
  }

  @Test
  void redisIsNotChargedWithWhatWasTrimmedBeforeItsFault() {
    Ledger ledger =
        new Story(7)
            .flush(5.5, 3, 4, 5)
            .streamHolds(false, 6)
            .client("0 -@0.5 >@4.5 trimmed 3 4 5 reset 6")
            .check();
    assertThat(ledger.published().lostByRedis()).isEqualTo(3);
    assertThat(ledger.loss().count(Cause.TRIMMED)).isEqualTo(2);
  }

  @Test
  void laterTrimmingDoesNotHideWhatRedisLost() {
    Ledger ledger =
        new Story(7)
            .flush(2.5, 0, 1, 2)
            .streamHolds(true, 5, 6)
            .client("0 -@0.5 >@3.5 reset 3 4 5 6")
            .check();
    assertThat(ledger.published().lostByRedis()).isEqualTo(3);
    assertThat(ledger.loss().count(Cause.REDIS)).isEqualTo(2);
  }

  @Test
  void aBriefFaultInAQuietRoomAnswersForTheSilenceAfterIt() {
    Ledger ledger = new Story(6).fault(1.5, 1.5, false).client("0 1 -@1.5 >@4.5 2 3 4 5").check();
    assertThat(ledger.faults()).containsExactly(new FaultRecord("fault", 1500, 1500, 3501.0, 2500));
  }

  @Test
  void aFaultDoesNotAnswerForDelaysLongBeforeOrAfterIt() {
    Ledger ledger = new Story(8).fault(3.4, 3.5, false).client("0 1@1.5 2 3 4 5 6@6.5 7").check();
    assertThat(ledger.faults()).containsExactly(new FaultRecord("fault", 3400, 3500, 0.0, 0));
  }

  @Test
  void recoveryEndsWithTheFirstMessageThatIsOnTimeAgain() {
    Ledger ledger = new Story(6).fault(1.5, 3.5, false).client("0 1 2@3.5 3@3.6 4 5").check();
    assertThat(ledger.faults()).containsExactly(new FaultRecord("fault", 1500, 3500, 2501.0, 1500));
  }

  @Test
  void aClientThatHearsNothingMoreNeverRecovers() {
    assertThat(
            new Story(6).fault(1.5, 2.5, false).client("0 1").check().faults().get(0).recoveryMs())
        .isNull();
  }

  @Test
  void theHistoryTellsLiveFromReplayedDuplicatedAndLost() {
    History history = new Story(7).client("0 1 -@1.5 >@3.5 1 2 3 4 6").check().history();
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

  private static void assertOnly(Cause cause, long count, Story story) {
    Ledger ledger = story.check();
    assertThat(ledger.totals().lost()).isEqualTo(count);
    assertThat(ledger.loss().byCause()).containsEntry(cause, count);
  }
}
