package dev.fanoutbench.checker.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanoutbench.checker.delivery.SimulatedRun.Disturbance;
import dev.fanoutbench.checker.delivery.SimulatedRun.Gaps;
import dev.fanoutbench.checker.delivery.SimulatedRun.Resume;
import dev.fanoutbench.checker.history.TrimLog;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.LossCause;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Checks the cause and evidence of a loss. One client is disturbed for a second from 0.95 s on, and
 * ten messages are due each second.
 */
class LossEvidenceTest {
  private static List<History.Range> lost(
      int retention, Resume resume, Gaps gaps, Disturbance disturbance) {
    var client =
        new SimulatedRun.Client(
            resume, gaps, List.of(new SimulatedRun.Episode(10, disturbance, 10, true)));
    var run = new Simulation(new SimulatedRun(1, retention, 1, List.of(), List.of(client)));
    return CheckResult.check(run.history()).history().clients().iterator().next().ranges().stream()
        .filter(range -> range.cause() != null)
        .toList();
  }

  @Test
  void aResumeThatSkipsRetainedEntriesIsTheCauseThoughTheyAreTrimmedLater() {
    assertThat(lost(40, Resume.IGNORED, Gaps.AT_EVERY_RESUME, Disturbance.AWAY))
        .extracting(History.Range::cause, History.Range::fault, History.Range::evidence)
        .containsExactly(
            tuple(
                LossCause.SEAM,
                "fault 0 at 9",
                "The client was away from 0.95 s to 1.95 s and resumed; the stream still held them"
                    + " at 3.99 s; a gap (notice) came at 1.95 s."));
  }

  @Test
  void oneAbsenceIsSplitBetweenTrimmingAndTheResume() {
    assertThat(lost(4, Resume.IGNORED, Gaps.NEVER, Disturbance.AWAY))
        .extracting(History.Range::first, History.Range::last, History.Range::cause)
        .containsExactly(tuple(10, 15, LossCause.TRIMMED), tuple(16, 19, LossCause.SEAM));
  }

  @Test
  void trimmingCanOvertakeAConnectedNode() {
    assertThat(lost(4, Resume.REPLAYED, Gaps.WHEN_NEEDED, Disturbance.STALLED))
        .extracting(History.Range::cause, History.Range::evidence)
        .containsExactly(
            tuple(
                LossCause.TRIMMED,
                "The client was connected to node; the stream had dropped them by 1.95 s;"
                    + " a gap (trimmed) came at 1.95 s."));
  }

  @Test
  void aClientThatDoesNotResumeLosesItsTimeAway() {
    assertThat(lost(40, Resume.NONE, Gaps.NEVER, Disturbance.AWAY))
        .extracting(History.Range::evidence)
        .containsExactly(
            "The client was away from 0.95 s to 1.95 s and did not resume; no gap came.");
  }

  @Test
  void entriesTrimmedBeforeTheFirstFlushAreNotAttributedToTheSecond() {
    var client = new SimulatedRun.Client(Resume.REPLAYED, Gaps.WHEN_NEEDED, List.of());
    var run = new Simulation(new SimulatedRun(1, 10, 1, List.of(30, 33), List.of(client)));
    assertThat(CheckResult.check(run.history()).published().lostByRedis()).isEqualTo(10 + 3);
  }

  @Test
  void aLongTrimLogIsDownsampledAndItsBoundsStayCorrect() {
    TrimLog log = new TrimLog(100);
    for (int second = 0; second < 10_000; second++) {
      log.add(
          second % 2,
          second % 2,
          second,
          HistoryBuilder.at(second),
          HistoryBuilder.at(second + 0.1));
      assertThat(log.size()).isLessThanOrEqualTo(100);
    }
    assertThat(log.after(0, HistoryBuilder.at(5000)).sequence()).isGreaterThanOrEqualTo(5000);
    assertThat(log.before(1, HistoryBuilder.at(10_000)).sequence()).isEqualTo(9999);
  }
}
