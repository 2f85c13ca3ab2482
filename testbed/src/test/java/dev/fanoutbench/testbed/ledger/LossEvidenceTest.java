package dev.fanoutbench.testbed.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.testbed.ledger.World.Gaps;
import dev.fanoutbench.testbed.ledger.World.Resume;
import dev.fanoutbench.testbed.ledger.World.Trouble;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One client, in trouble for a second from 0.95 s on. Ten messages are due each second. */
class LossEvidenceTest {
  private static List<History.Range> lost(
      int retention, Resume resume, Gaps gaps, Trouble trouble) {
    var client = new World.Client(resume, gaps, List.of(new World.Episode(10, trouble, 10, true)));
    var run = new Simulation(new World(1, retention, 1, List.of(), List.of(client)));
    return Ledger.check(run.evidence()).history().clients().iterator().next().ranges().stream()
        .filter(range -> range.cause() != null)
        .toList();
  }

  @Test
  void aResumeThatSkipsHeldEntriesIsNamedThoughTheyAreTrimmedLater() {
    assertThat(lost(40, Resume.IGNORED, Gaps.AT_EVERY_RESUME, Trouble.AWAY))
        .extracting(History.Range::cause, History.Range::fault, History.Range::evidence)
        .containsExactly(
            tuple(
                Cause.SEAM,
                "fault 0 at 9",
                "The client was away from 0.95 s to 1.95 s and resumed; the stream still held them"
                    + " at 3.99 s; a gap (notice) came at 1.95 s."));
  }

  @Test
  void oneAbsenceIsSplitBetweenTrimmingAndTheResume() {
    assertThat(lost(4, Resume.IGNORED, Gaps.NEVER, Trouble.AWAY))
        .extracting(History.Range::first, History.Range::last, History.Range::cause)
        .containsExactly(tuple(10, 15, Cause.TRIMMED), tuple(16, 19, Cause.SEAM));
  }

  @Test
  void trimmingCanOvertakeAConnectedNode() {
    assertThat(lost(4, Resume.REPLAYED, Gaps.WHEN_NEEDED, Trouble.STALLED))
        .extracting(History.Range::cause, History.Range::evidence)
        .containsExactly(
            tuple(
                Cause.TRIMMED,
                "The client was connected to node; the stream had dropped them by 1.95 s;"
                    + " a gap (trimmed) came at 1.95 s."));
  }

  @Test
  void aClientThatDoesNotResumeLosesItsTimeAway() {
    assertThat(lost(40, Resume.NONE, Gaps.NEVER, Trouble.AWAY))
        .extracting(History.Range::evidence)
        .containsExactly(
            "The client was away from 0.95 s to 1.95 s and did not resume; no gap came.");
  }

  @Test
  void aSecondFlushIsNotChargedWithWhatWasTrimmedBeforeTheFirst() {
    var client = new World.Client(Resume.REPLAYED, Gaps.WHEN_NEEDED, List.of());
    var run = new Simulation(new World(1, 10, 1, List.of(30, 33), List.of(client)));
    assertThat(Ledger.check(run.evidence()).published().lostByRedis()).isEqualTo(10 + 3);
  }

  @Test
  void aLongRecordOfTrimmingIsThinnedAndStaysTrue() {
    TrimLog log = new TrimLog(100);
    for (int second = 0; second < 10_000; second++) {
      log.add(second % 2, second % 2, second, Story.at(second), Story.at(second + 0.1));
      assertThat(log.size()).isLessThanOrEqualTo(100);
    }
    assertThat(log.after(0, Story.at(5000)).sequence()).isGreaterThanOrEqualTo(5000);
    assertThat(log.before(1, Story.at(10_000)).sequence()).isEqualTo(9999);
  }
}
