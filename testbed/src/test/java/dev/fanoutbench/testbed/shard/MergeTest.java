package dev.fanoutbench.testbed.shard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.ledger.ClientLog;
import dev.fanoutbench.testbed.ledger.Deal;
import dev.fanoutbench.testbed.ledger.Evidence;
import dev.fanoutbench.testbed.ledger.Incident;
import dev.fanoutbench.testbed.ledger.Ledger;
import dev.fanoutbench.testbed.ledger.Outcome;
import dev.fanoutbench.testbed.ledger.PublishLog;
import dev.fanoutbench.testbed.ledger.Schedule;
import dev.fanoutbench.testbed.ledger.Testimony;
import dev.fanoutbench.testbed.ledger.Traffic;
import dev.fanoutbench.testbed.load.Load;
import dev.fanoutbench.testbed.load.Pace;
import dev.fanoutbench.testbed.load.RunClock;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.protocol.Wire;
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

class MergeTest {
  private static final int ROOMS = 3;
  private static final int CLIENTS = 14;
  private static final List<String> NAMES = List.of("a", "b", "c");
  private static final List<Incident> FAULTS =
      List.of(new Incident("fault", 1_500_000_000, 2_000_000_000, Optional.empty()));

  @Property(seed = "20261226", tries = 100)
  void packedPartsGiveTheLedgerOfOneProcess(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 5) int shards) throws IOException {
    Random random = new Random(seed);
    Schedule schedule =
        Schedule.of(
            new Traffic(ROOMS, 1, 2, 40, Traffic.Arrivals.POISSON, 1, Duration.ofSeconds(3)), seed);
    Deal deal = Deal.of(schedule, CLIENTS, shards, seed);
    PublishLog all = new PublishLog(schedule);
    List<PublishLog> byShard =
        Stream.generate(() -> new PublishLog(schedule)).limit(shards).toList();
    schedule.forEach(
        (track, sequence) -> {
          Outcome outcome = List.of(Outcome.values()).get(random.nextInt(3));
          long atNanos = schedule.dueNanos(track, sequence) + random.nextInt(50_000_000);
          List.of(all, byShard.get(deal.shardOfTrack(track)))
              .forEach(log -> log.settle(track, sequence, outcome, atNanos));
        });
    List<Testimony> clients =
        IntStream.range(0, CLIENTS).mapToObj(client -> life(client, schedule, random)).toList();
    Histogram allNanos = LatencyLog.newHistogram();

    Merge merge = new Merge(schedule, deal, CLIENTS, Instant.EPOCH);
    for (int shard = 0; shard < shards; shard++) {
      Deal.Hand hand = new Deal.Hand(deal, shard);
      Histogram nanos = LatencyLog.newHistogram();
      random.longs(50, 1000, 5_000_000_000L).forEach(nanos::recordValue);
      allNanos.add(nanos);
      LatencyLog latencies = new LatencyLog(Instant.EPOCH);
      latencies.add(shard % 2, LatencyLog.Phase.FAULTS, nanos);
      List<Testimony> own =
          clients.stream().filter(client -> hand.hasClient(client.client())).toList();
      merge.add(
          new Part(
              Part.pack(
                  new Load.Logs(byShard.get(shard), own, latencies, new Pace(nanos, shard / 10.0)),
                  venue(schedule, hand))));
    }
    Load.Logs merged = merge.logs();

    Ledger expected =
        Ledger.check(new Evidence(schedule, deal, NAMES, all, clients, FAULTS, Map.of(), 0));
    Ledger found =
        Ledger.check(
            new Evidence(
                schedule, deal, NAMES, merged.publishes(), merged.clients(), FAULTS, Map.of(), 0));
    assertThat(expected.totals().lost()).isPositive();
    assertThat(found).usingRecursiveComparison().ignoringFields("history").isEqualTo(expected);
    assertThat(found.history().clients()).containsExactlyElementsOf(expected.history().clients());
    assertThat(merged.latencies().total(LatencyLog.Phase.FAULTS)).isEqualTo(allNanos);
    assertThat(merged.pace().figures())
        .isEqualTo(new Pace(allNanos, (shards - 1) / 10.0).figures());
  }

  @Test
  void oneSpoiledShardSpoilsTheRunByName() throws IOException {
    Schedule schedule =
        Schedule.of(
            new Traffic(ROOMS, 0, 1, 1, Traffic.Arrivals.CONSTANT, 1, Duration.ofSeconds(1)), 0);
    Deal deal = Deal.of(schedule, CLIENTS, 3, 0);
    Merge merge = new Merge(schedule, deal, CLIENTS, Instant.EPOCH);
    for (int shard = 0; shard < 3; shard++) {
      Venue venue = venue(schedule, new Deal.Hand(deal, shard));
      if (shard == 1) {
        venue.remarks().spoil("saturated");
      } else {
        venue.remarks().warn("busy");
      }
      merge.add(
          new Part(
              Part.pack(
                  new Load.Logs(
                      new PublishLog(schedule),
                      List.of(),
                      new LatencyLog(Instant.EPOCH),
                      Pace.idle()),
                  venue)));
    }
    Remarks run = new Remarks();

    merge.remarkOn(run);

    assertThat(run.valid()).isFalse();
    assertThat(run.all()).containsExactly("shards 0 and 2: busy", "shard 1: saturated");
  }

  /** It misses most messages, so that some are seen on one shard alone. */
  private static Testimony life(int client, Schedule schedule, Random random) {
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
    return log.testimony();
  }

  private static Venue venue(Schedule schedule, Deal.Hand hand) {
    return new Venue(
        NAMES, List::of, Wire.BUILT_IN, null, schedule, hand, null, new RunClock(), new Remarks());
  }
}
