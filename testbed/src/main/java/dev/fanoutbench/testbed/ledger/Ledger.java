package dev.fanoutbench.testbed.ledger;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.groupingBy;

import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.reports.result.ClientTally;
import dev.fanoutbench.reports.result.FaultRecord;
import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.reports.result.Latency;
import dev.fanoutbench.reports.result.Loss;
import dev.fanoutbench.reports.result.Published;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Tally;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * The checked outcome of one run.
 *
 * @param owedAfterWarmup the deliveries that latency would cover if nothing were lost
 * @param seenThoughFailed publishes that were reported as failed and still reached a client
 */
public record Ledger(
    Published published,
    Tally totals,
    Loss loss,
    List<ClientTally> clients,
    List<FaultRecord> faults,
    History history,
    long owedAfterWarmup,
    long seenThoughFailed) {

  private static final long CONTROL_MARGIN_NANOS = SECONDS.toNanos(1);

  public static Ledger check(Evidence evidence) {
    Schedule schedule = evidence.schedule();
    Map<Integer, List<ClientLog>> byRoom =
        evidence.clients().stream().collect(groupingBy(ClientLog::room));
    List<Track> tracks =
        IntStream.range(0, schedule.tracks())
            .mapToObj(
                i -> new Track(i, evidence, byRoom.getOrDefault(schedule.roomOf(i), List.of())))
            .toList();
    long controlEndNanos = controlEndNanos(evidence.incidents());

    List<ClientTally> tallies = new ArrayList<>();
    List<History.Client> histories = new ArrayList<>();
    Map<Cause, Long> byCause = new EnumMap<>(Cause.class);
    Cause.OF_MESSAGES.forEach(cause -> byCause.put(cause, 0L));
    double predicted = 0;
    long withoutFault = 0;
    for (ClientLog client : evidence.clients()) {
      int first = schedule.track(client.room(), 0);
      Account account =
          new Account(
              schedule,
              client,
              tracks.subList(first, first + schedule.publishers()),
              controlEndNanos);
      String room = evidence.rooms().get(client.room());
      tallies.add(new ClientTally(client.client(), room, account.tally()));
      histories.add(account.history(room));
      account.lostByCause().forEach((cause, count) -> byCause.merge(cause, count, Long::sum));
      predicted += account.predictedLoss();
      withoutFault += account.lostWithoutFault();
    }

    PublishLog publishes = evidence.publishes();
    return new Ledger(
        published(publishes, tracks),
        tallies.stream().map(ClientTally::tally).reduce(Tally.ZERO, Tally::plus),
        new Loss(Math.round(predicted * 10) / 10.0, withoutFault, byCause),
        tallies,
        recoveries(evidence),
        new History(Result.FORMAT, histories),
        sum(
            tracks,
            track ->
                byRoom.getOrDefault(schedule.roomOf(track.index), List.of()).size()
                    * track.owed.rangeCardinality(
                        schedule.firstDueFrom(track.index, evidence.warmupNanos()),
                        Integer.MAX_VALUE)),
        sum(
            tracks,
            track ->
                RoaringBitmap.andCardinality(
                    publishes.with(Outcome.FAILED, track.index), track.seen)));
  }

  /** What was due before this time is lost with no fault, if it is lost. */
  static long controlEndNanos(List<Incident> incidents) {
    return incidents.stream().mapToLong(Incident::fromNanos).min().orElse(ClientLog.NEVER)
        - CONTROL_MARGIN_NANOS;
  }

  private static Published published(PublishLog publishes, List<Track> tracks) {
    // Of a server that never acknowledges, only its clients can tell what it accepted.
    boolean answers = tracks.stream().anyMatch(track -> !track.acknowledged.isEmpty());
    List<RoaringBitmap> accepted =
        tracks.stream().map(track -> answers ? track.acknowledged : track.seen).toList();
    return new Published(
        sum(tracks, track -> track.acknowledged.getLongCardinality()),
        sum(tracks, track -> publishes.with(Outcome.FAILED, track.index).getLongCardinality()),
        sum(tracks, track -> publishes.with(Outcome.UNKNOWN, track.index).getLongCardinality()),
        sum(
            tracks,
            track ->
                RoaringBitmap.andNotCardinality(
                    publishes.with(Outcome.UNKNOWN, track.index), track.seen)),
        sum(tracks, Track::lostByRedis),
        Latency.millis(publishes.longestOutageNanos(accepted)));
  }

  /** A fault answers for every delay that overlaps it, or whose cause may lie in it. */
  private static List<FaultRecord> recoveries(Evidence evidence) {
    List<Delays.Delay> delays =
        evidence.clients().stream().flatMap(client -> client.delays().all().stream()).toList();
    List<FaultRecord> records = new ArrayList<>();
    for (Incident fault : evidence.incidents()) {
      long recoveredNanos = fault.fromNanos();
      long silenceNanos = 0;
      for (Delays.Delay delay : delays) {
        if (delay.toNanos() > fault.fromNanos()
            && delay.wellUntilNanos() <= fault.toNanos() + Delays.ON_TIME_NANOS) {
          recoveredNanos = Math.max(recoveredNanos, delay.toNanos());
          silenceNanos = Math.max(silenceNanos, delay.longestSilenceNanos());
        }
      }
      records.add(
          new FaultRecord(
              fault.description(),
              Latency.millis(fault.fromNanos()),
              Latency.millis(fault.toNanos()),
              recoveredNanos == ClientLog.NEVER
                  ? null
                  : Latency.millis(recoveredNanos - fault.fromNanos()),
              Latency.millis(silenceNanos)));
    }
    return records;
  }

  private static long sum(List<Track> tracks, ToLongFunction<Track> count) {
    return tracks.stream().mapToLong(count).sum();
  }
}
