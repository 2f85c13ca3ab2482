package dev.fanoutbench.loadgen.shard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.delivery.CheckResult;
import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.checker.history.RunHistory;
import dev.fanoutbench.checker.history.TrimLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.publish.PacingStatistics;
import dev.fanoutbench.loadgen.run.LoadGenerator;
import dev.fanoutbench.reports.result.CompressionUse;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunContext;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class ShardResultMergerTest {
  private static final int ROOMS = 3;
  private static final int CLIENTS = 14;
  private static final List<String> NAMES = List.of("a", "b", "c");
  private static final List<FaultEvent> FAULTS =
      List.of(new FaultEvent("fault", 1_500_000_000, 2_000_000_000, Optional.empty()));

  @Property(seed = "20261226", tries = 100)
  void mergedShardResultsEqualTheResultOfOneProcess(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 5) int shards) throws IOException {
    Random random = new Random(seed);
    Schedule schedule =
        Schedule.of(
            new TrafficShape(
                ROOMS, 1, 2, 40, TrafficShape.Arrivals.POISSON, 1, Duration.ofSeconds(3)),
            seed);
    ShardAssignment assignment =
        ShardAssignment.of(
            schedule, Subscriptions.roundRobin(CLIENTS, schedule.rooms()), shards, seed);
    PublishLog all = new PublishLog(schedule);
    List<PublishLog> byShard =
        Stream.generate(() -> new PublishLog(schedule)).limit(shards).toList();
    schedule.forEach(
        (track, sequence) -> {
          PublishOutcome outcome = List.of(PublishOutcome.values()).get(random.nextInt(3));
          long atNanos = schedule.dueNanos(track, sequence) + random.nextInt(50_000_000);
          List.of(all, byShard.get(assignment.shardOfTrack(track)))
              .forEach(log -> log.settle(track, sequence, outcome, atNanos));
        });
    List<ClientHistory> clients =
        IntStream.range(0, CLIENTS)
            .mapToObj(client -> randomHistory(client, schedule, random))
            .toList();
    Histogram allNanos = LatencyLog.newHistogram();

    ShardResultMerger merger =
        new ShardResultMerger(
            schedule,
            assignment,
            Subscriptions.roundRobin(CLIENTS, schedule.rooms()),
            Instant.EPOCH);
    for (int shard = 0; shard < shards; shard++) {
      ShardAssignment.Slice slice = new ShardAssignment.Slice(assignment, shard);
      Histogram nanos = LatencyLog.newHistogram();
      random.longs(50, 1000, 5_000_000_000L).forEach(nanos::recordValue);
      allNanos.add(nanos);
      LatencyLog latencies = new LatencyLog(Instant.EPOCH);
      latencies.add(shard % 2, LatencyLog.Phase.FAULTS, nanos);
      List<ClientHistory> own =
          clients.stream().filter(client -> slice.hasClient(client.client())).toList();
      merger.add(
          new ShardResult(
              ShardResult.pack(
                  new LoadGenerator.Logs(
                      byShard.get(shard),
                      own,
                      latencies,
                      new PacingStatistics(nanos, shard / 10.0),
                      List.of(),
                      null,
                      CompressionUse.NONE),
                  context(schedule, slice))));
    }
    LoadGenerator.Logs merged = merger.logs();

    CheckResult expected =
        CheckResult.check(
            new RunHistory(
                schedule,
                Subscriptions.roundRobin(1, schedule.rooms()),
                assignment,
                NAMES,
                all,
                clients,
                FAULTS,
                Map.of(),
                new TrimLog(),
                0));
    CheckResult found =
        CheckResult.check(
            new RunHistory(
                schedule,
                Subscriptions.roundRobin(1, schedule.rooms()),
                assignment,
                NAMES,
                merged.publishes(),
                merged.clients(),
                FAULTS,
                Map.of(),
                new TrimLog(),
                0));
    assertThat(expected.totals().lost()).isPositive();
    assertThat(found).usingRecursiveComparison().ignoringFields("history").isEqualTo(expected);
    assertThat(found.history().clients()).containsExactlyElementsOf(expected.history().clients());
    assertThat(merged.latencies().total(LatencyLog.Phase.FAULTS)).isEqualTo(allNanos);
    assertThat(merged.pacing().health())
        .isEqualTo(new PacingStatistics(allNanos, (shards - 1) / 10.0).health());
  }

  @Test
  void oneInvalidShardInvalidatesTheRunAndIsNamed() throws IOException {
    Schedule schedule =
        Schedule.of(
            new TrafficShape(
                ROOMS, 0, 1, 1, TrafficShape.Arrivals.CONSTANT, 1, Duration.ofSeconds(1)),
            0);
    ShardAssignment assignment =
        ShardAssignment.of(schedule, Subscriptions.roundRobin(CLIENTS, schedule.rooms()), 3, 0);
    ShardResultMerger merger =
        new ShardResultMerger(
            schedule,
            assignment,
            Subscriptions.roundRobin(CLIENTS, schedule.rooms()),
            Instant.EPOCH);
    for (int shard = 0; shard < 3; shard++) {
      LoadContext context = context(schedule, new ShardAssignment.Slice(assignment, shard));
      if (shard == 1) {
        context.diagnostics().invalidate("saturated");
      } else {
        context.diagnostics().warn("busy");
      }
      merger.add(
          new ShardResult(
              ShardResult.pack(
                  new LoadGenerator.Logs(
                      new PublishLog(schedule),
                      List.of(),
                      new LatencyLog(Instant.EPOCH),
                      PacingStatistics.empty(),
                      List.of(),
                      null,
                      CompressionUse.NONE),
                  context)));
    }
    RunWarnings run = new RunWarnings();

    merger.copyWarningsTo(run);

    assertThat(run.valid()).isFalse();
    assertThat(run.warnings()).containsExactly("shards 0 and 2: busy", "shard 1: saturated");
  }

  /**
   * Returns the history of a client that misses most messages, so that some are seen on only one
   * shard.
   */
  private static ClientHistory randomHistory(int client, Schedule schedule, Random random) {
    ClientLog log = new ClientLog(client, client % ROOMS, schedule);
    log.connected("node-1", false, 0);
    schedule.forEach(
        (track, sequence) -> {
          long nowNanos = schedule.dueNanos(track, sequence) + 1000;
          switch (schedule.roomOf(track) == log.room() ? random.nextInt(12) : -1) {
            case 0, 1, 2 -> log.arrived(track, sequence, nowNanos);
            case 3 -> log.arrived(track, random.nextInt(sequence + 1), nowNanos);
            case 4 -> log.gap("trimmed", nowNanos);
            case 5 -> log.arrivedForeign();
            case 6 -> {
              log.disconnected(nowNanos);
              log.connected("node-2", random.nextBoolean(), nowNanos + 1000);
            }
            default -> {}
          }
        });
    return log.history();
  }

  private static LoadContext context(Schedule schedule, ShardAssignment.Slice slice) {
    return new LoadContext(
        NAMES,
        Subscriptions.roundRobin(CLIENTS, schedule.rooms()),
        Duration.ofSeconds(2),
        List::of,
        ClientConfig.BUILT_IN,
        null,
        slice,
        null,
        new RunContext(schedule, new RunClock(), new RunWarnings()));
  }
}
