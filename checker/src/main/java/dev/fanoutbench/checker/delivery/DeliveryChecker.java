package dev.fanoutbench.checker.delivery;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.FaultIndex;
import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.checker.history.RunHistory;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.checker.result.LossBreakdown;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.PublishCounts;
import dev.fanoutbench.checker.result.Tally;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Checks each subscription in turn against the publish log and against what all clients received.
 */
final class DeliveryChecker {
  private final RunHistory history;
  private final Schedule schedule;
  private final List<Track> tracks;
  private final CloseAttribution attribution;
  private final FaultIndex faults;

  DeliveryChecker(RunHistory history) {
    this.history = history;
    schedule = history.schedule();
    attribution = new CloseAttribution(history.faults());
    List<RoaringBitmap> seen = seenByTrack(history);
    tracks =
        IntStream.range(0, schedule.tracks())
            .mapToObj(i -> new Track(i, history, seen.get(i)))
            .toList();
    faults = new FaultIndex(history.faults());
  }

  CheckResult check(List<List<ConnectionFailure>> publishers, @Nullable OrderGraph orders) {
    CloseStatisticsCollector closes = new CloseStatisticsCollector(attribution);
    long corrupted = 0;
    List<ClientTally> tallies = new ArrayList<>();
    List<FaultRecovery> recoveries =
        history.faults().stream().map(fault -> new FaultRecovery(fault, history.faults())).toList();
    Map<LossCause, Long> byCause = new EnumMap<>(LossCause.class);
    LossCause.OF_MESSAGES.forEach(cause -> byCause.put(cause, 0L));
    LossByGroup byRoomSize = LossByGroup.ofRoomSizes();
    LossByGroup byAbsence = LossByGroup.ofAbsenceSeconds();
    long owedAfterWarmup = 0;
    long timedAfterWarmup = 0;
    double predicted = 0;
    long withoutFault = 0;
    for (ClientHistory client : history.clients()) {
      SubscriptionCheck check = checkOf(client);
      Tally tally = check.tally();
      tallies.add(new ClientTally(client.client(), roomOf(client), tally));
      byRoomSize.add(history.subscriptions().sizeOf(client.room()), tally.owed(), tally.lost());
      check.addAbsencesTo(byAbsence);
      check.lostByCause().forEach((cause, count) -> byCause.merge(cause, count, Long::sum));
      closes.add(client.client(), client.failures());
      corrupted += client.corrupted();
      predicted += check.predictedLoss();
      withoutFault += check.lostWithoutFault();
      for (ClientHistory.Delay delay : client.delays()) {
        long dueNanos =
            history.schedule().firstDueNanosInRoom(client.room(), delay.onTimeUntilNanos());
        recoveries.forEach(recovery -> recovery.consider(delay, dueNanos));
      }
      for (Track track : tracksOf(client)) {
        long owed = check.owedFrom(track, history.warmupNanos());
        owedAfterWarmup += owed;
        timedAfterWarmup += history.assignment().isTimed(client.client(), track.index) ? owed : 0;
      }
    }
    publishers.forEach(failures -> closes.add(CloseAttribution.PUBLISHER, failures));
    return new CheckResult(
        published(),
        tallies.stream().map(ClientTally::tally).reduce(Tally.ZERO, Tally::plus),
        new LossBreakdown(
            Math.round(predicted * 10) / 10.0,
            withoutFault,
            byCause,
            byRoomSize.groups(),
            byAbsence.groups()),
        sharesConnections() ? byClient(tallies) : tallies,
        sharesConnections() ? tallies : List.of(),
        recoveries.stream().map(FaultRecovery::record).toList(),
        new History(History.FORMAT, this::histories),
        owedAfterWarmup,
        timedAfterWarmup,
        sum(
            track ->
                RoaringBitmap.andCardinality(
                    sequencesWith(PublishOutcome.FAILED, track), track.seen)),
        closes.statistics(),
        corrupted,
        orders == null ? null : new OrderCheck(orders, schedule).agreement(history.rooms()));
  }

  private static List<RoaringBitmap> seenByTrack(RunHistory history) {
    Schedule schedule = history.schedule();
    List<RoaringBitmap> seen =
        Stream.generate(RoaringBitmap::new).limit(schedule.tracks()).toList();
    for (ClientHistory client : history.clients()) {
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

  /** Computes the histories anew for each iteration, as a million would not fit in the heap. */
  private Iterator<History.Client> histories() {
    return StreamSupport.stream(history.clients().spliterator(), false)
        .map(client -> checkOf(client).history(roomOf(client), attribution, sharesConnections()))
        .iterator();
  }

  private PublishCounts published() {
    // If a server never acknowledges, only its clients' arrivals show what it accepted.
    boolean acknowledges = tracks.stream().anyMatch(track -> !track.acknowledged.isEmpty());
    List<RoaringBitmap> accepted =
        tracks.stream().map(track -> acknowledges ? track.acknowledged : track.seen).toList();
    return new PublishCounts(
        sum(track -> track.acknowledged.getLongCardinality()),
        sum(track -> sequencesWith(PublishOutcome.FAILED, track).getLongCardinality()),
        sum(track -> sequencesWith(PublishOutcome.UNKNOWN, track).getLongCardinality()),
        sum(
            track ->
                RoaringBitmap.andNotCardinality(
                    sequencesWith(PublishOutcome.UNKNOWN, track), track.seen)),
        sum(Track::lostByRedis),
        LatencyPercentiles.millis(history.publishes().longestOutageNanos(accepted)));
  }

  private boolean sharesConnections() {
    return history.subscriptions().population().sharesConnections();
  }

  /** Sums each client's subscriptions, under the room of its first. */
  private static List<ClientTally> byClient(List<ClientTally> subscriptions) {
    Map<Integer, ClientTally> clients = new LinkedHashMap<>();
    for (ClientTally each : subscriptions) {
      clients.merge(
          each.client(),
          each,
          (first, next) ->
              new ClientTally(first.client(), first.room(), first.tally().plus(next.tally())));
    }
    return List.copyOf(clients.values());
  }

  private SubscriptionCheck checkOf(ClientHistory client) {
    return new SubscriptionCheck(schedule, client, tracksOf(client), faults);
  }

  private List<Track> tracksOf(ClientHistory client) {
    int first = schedule.track(client.room(), 0);
    return tracks.subList(first, first + schedule.publishers());
  }

  private String roomOf(ClientHistory client) {
    return history.rooms().get(client.room());
  }

  private RoaringBitmap sequencesWith(PublishOutcome outcome, Track track) {
    return history.publishes().sequencesWith(outcome, track.index);
  }

  private long sum(ToLongFunction<Track> count) {
    return tracks.stream().mapToLong(count).sum();
  }
}
