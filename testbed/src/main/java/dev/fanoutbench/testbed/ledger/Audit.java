package dev.fanoutbench.testbed.ledger;

import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.reports.result.ClientTally;
import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.reports.result.Latency;
import dev.fanoutbench.reports.result.Loss;
import dev.fanoutbench.reports.result.Published;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Tally;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Checks the clients one at a time, each against the publishes and the sightings of all. */
final class Audit {
  private final Evidence evidence;
  private final Schedule schedule;
  private final List<Track> tracks;
  private final CloseAttribution attribution;
  private final FaultIndex faults;

  Audit(Evidence evidence) {
    this.evidence = evidence;
    schedule = evidence.schedule();
    attribution = new CloseAttribution(evidence.incidents());
    List<RoaringBitmap> seen = seenByTrack(evidence);
    tracks =
        IntStream.range(0, schedule.tracks())
            .mapToObj(i -> new Track(i, evidence, seen.get(i)))
            .toList();
    faults = new FaultIndex(evidence.incidents());
  }

  Ledger ledger(List<List<ConnectionFailure>> publishers, @Nullable OrderGraph orders) {
    CloseSummary closes = new CloseSummary(attribution);
    long corrupted = 0;
    List<ClientTally> tallies = new ArrayList<>();
    List<Recovery> recoveries = evidence.incidents().stream().map(Recovery::new).toList();
    Map<Cause, Long> byCause = new EnumMap<>(Cause.class);
    Cause.OF_MESSAGES.forEach(cause -> byCause.put(cause, 0L));
    long[] listeners = new long[tracks.size()];
    long[] timers = new long[tracks.size()];
    double predicted = 0;
    long withoutFault = 0;
    for (Testimony client : evidence.clients()) {
      Account account = accountOf(client);
      tallies.add(new ClientTally(client.client(), roomOf(client), account.tally()));
      account.lostByCause().forEach((cause, count) -> byCause.merge(cause, count, Long::sum));
      closes.add(client.client(), client.failures());
      corrupted += client.corrupted();
      predicted += account.predictedLoss();
      withoutFault += account.lostWithoutFault();
      recoveries.forEach(recovery -> client.delays().forEach(recovery::consider));
      for (Track track : tracksOf(client)) {
        listeners[track.index]++;
        timers[track.index] += evidence.deal().times(client.client(), track.index) ? 1 : 0;
      }
    }
    publishers.forEach(failures -> closes.add(CloseAttribution.PUBLISHER, failures));
    return new Ledger(
        published(),
        tallies.stream().map(ClientTally::tally).reduce(Tally.ZERO, Tally::plus),
        new Loss(Math.round(predicted * 10) / 10.0, withoutFault, byCause),
        tallies,
        recoveries.stream().map(Recovery::record).toList(),
        new History(Result.FORMAT, this::histories),
        owedAfterWarmup(listeners),
        owedAfterWarmup(timers),
        sum(track -> RoaringBitmap.andCardinality(with(Outcome.FAILED, track), track.seen)),
        closes.closes(),
        corrupted,
        orders == null ? null : new OrderCheck(orders, schedule).orders(evidence.rooms()));
  }

  private static List<RoaringBitmap> seenByTrack(Evidence evidence) {
    Schedule schedule = evidence.schedule();
    List<RoaringBitmap> seen =
        Stream.generate(RoaringBitmap::new).limit(schedule.tracks()).toList();
    for (Testimony client : evidence.clients()) {
      for (int publisher = 0; publisher < schedule.publishers(); publisher++) {
        RoaringBitmap ofTrack = seen.get(schedule.track(client.room(), publisher));
        client
            .arrivals()
            .get(publisher)
            .forEach(span -> ofTrack.add((long) span.first(), span.end()));
      }
    }
    return seen;
  }

  /** Worked out anew for each reading, since those of a million clients would fill the heap. */
  private Iterator<History.Client> histories() {
    return StreamSupport.stream(evidence.clients().spliterator(), false)
        .map(client -> attribution.complete(accountOf(client).history(roomOf(client)), client))
        .iterator();
  }

  private Published published() {
    // Of a server that never acknowledges, only its clients can tell what it accepted.
    boolean answers = tracks.stream().anyMatch(track -> !track.acknowledged.isEmpty());
    List<RoaringBitmap> accepted =
        tracks.stream().map(track -> answers ? track.acknowledged : track.seen).toList();
    return new Published(
        sum(track -> track.acknowledged.getLongCardinality()),
        sum(track -> with(Outcome.FAILED, track).getLongCardinality()),
        sum(track -> with(Outcome.UNKNOWN, track).getLongCardinality()),
        sum(track -> RoaringBitmap.andNotCardinality(with(Outcome.UNKNOWN, track), track.seen)),
        sum(Track::lostByRedis),
        Latency.millis(evidence.publishes().longestOutageNanos(accepted)));
  }

  private long owedAfterWarmup(long[] clientsByTrack) {
    return sum(
        track ->
            clientsByTrack[track.index]
                * track.owed.rangeCardinality(
                    schedule.firstDueFrom(track.index, evidence.warmupNanos()), Integer.MAX_VALUE));
  }

  private Account accountOf(Testimony client) {
    return new Account(schedule, client, tracksOf(client), faults);
  }

  private List<Track> tracksOf(Testimony client) {
    int first = schedule.track(client.room(), 0);
    return tracks.subList(first, first + schedule.publishers());
  }

  private String roomOf(Testimony client) {
    return evidence.rooms().get(client.room());
  }

  private RoaringBitmap with(Outcome outcome, Track track) {
    return evidence.publishes().with(outcome, track.index);
  }

  private long sum(ToLongFunction<Track> count) {
    return tracks.stream().mapToLong(count).sum();
  }
}
