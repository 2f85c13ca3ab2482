package dev.fanoutbench.loadgen.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyLog.Phase;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class ClientLogArchiveTest {
  private static final Schedule SCHEDULE =
      Schedule.of(
          new TrafficShape(1, 1, 3, 50, TrafficShape.Arrivals.POISSON, 1, Duration.ofMinutes(1)),
          1);

  @Test
  void returnsTheSameLatenciesAsALogInMemory() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    LatencyLog expected = new LatencyLog(Instant.EPOCH);
    try (ClientLogArchive archive = new ClientLogArchive()) {
      for (int i = 0; i < 200; i++) {
        int second = random.nextInt(30);
        Phase phase = random.nextBoolean() ? Phase.STEADY : Phase.FAULTS;
        Histogram nanos = LatencyLog.newHistogram();
        random.longs(1 + random.nextInt(9000), 0, 10_000_000_000L).forEach(nanos::recordValue);
        expected.add(second, phase, nanos);
        archive.addLatencies(second, phase, nanos);
      }

      LatencyLog read = archive.latencies(Instant.EPOCH);

      assertThat(read.seconds()).hasSize(30).isEqualTo(expected.seconds());
      for (int second : expected.seconds()) {
        for (Phase phase : Phase.values()) {
          assertThat(read.inSecond(second, phase)).isEqualTo(expected.inSecond(second, phase));
        }
      }
    }
  }

  @Test
  void returnsTheSameHistoriesAsALogInMemory() throws IOException {
    List<ClientHistory> expected = new ArrayList<>();
    List<ClientHistory> lastSegments = new ArrayList<>();
    try (ClientLogArchive archive = new ClientLogArchive()) {
      for (int client = 0; client < 60; client++) {
        expected.add(randomHistory(new ClientLog(client, 0, SCHEDULE)));
        lastSegments.add(randomHistory(new ClientLog(client, 0, SCHEDULE, archive::addSegment)));
      }

      assertThat(archive.histories(lastSegments)).isEqualTo(expected);
    }
    assertThat(expected).anyMatch(whole -> whole.connections().size() > 200);
    assertThat(lastSegments)
        .allMatch(last -> last.connections().size() + last.delays().size() < 40);
  }

  /** Fills a log with random events. The higher the client's number, the more errors it has. */
  private static ClientHistory randomHistory(ClientLog log) {
    SplittableRandom random = new SplittableRandom(log.client());
    log.connected("first", false, 0);
    SCHEDULE.forEach(
        (track, sequence) -> {
          long now = SCHEDULE.dueNanos(track, sequence);
          switch (random.nextInt(100) < log.client() ? random.nextInt(7) : -1) {
            case 0 -> {}
            case 1 -> log.arrived(track, random.nextInt(sequence + 1), now);
            case 2 -> log.arrived(track, sequence, now + Duration.ofSeconds(1).toNanos());
            case 3 -> log.gap("trimmed", now);
            case 4 -> log.arrivedForeign();
            case 5 -> {
              log.disconnected(now);
              log.connected("node-" + sequence, random.nextBoolean(), now + 1);
            }
            default -> log.arrived(track, sequence, now);
          }
        });
    return log.history();
  }
}
