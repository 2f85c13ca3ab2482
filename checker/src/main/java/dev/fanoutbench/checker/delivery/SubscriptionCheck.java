package dev.fanoutbench.checker.delivery;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientHistory.Connection;
import dev.fanoutbench.checker.history.ClientHistory.Epoch;
import dev.fanoutbench.checker.history.ClientHistory.Span;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.FaultIndex;
import dev.fanoutbench.checker.history.Stay;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.Tally;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks one subscription's arrivals against the {@linkplain Track#owed owed} messages of its
 * {@link Stay}. Messages are matched by track and sequence number, so a duplicate cannot hide a
 * loss.
 */
final class SubscriptionCheck {
  private final Schedule schedule;
  private final ClientHistory client;
  private final List<Track> tracks;
  private final FaultIndex faults;

  private final List<History.Range> ranges = new ArrayList<>();
  private final List<LostRange> lostRanges = new ArrayList<>();
  private final Map<LossCause, Long> lostByCause = new EnumMap<>(LossCause.class);

  /** The number of messages lost in the absence after each connection that has any. */
  private final Map<Integer, Long> lostByAbsence = new HashMap<>(0);

  private final BitSet neededGaps = new BitSet();
  private @Nullable EpochIndex epochs;
  private long owed;
  private long received;
  private long lost;
  private long lostSilently;
  private long lostWithoutFault;
  private long duplicated;
  private long outOfOrder;
  private long outsideStay;

  SubscriptionCheck(
      Schedule schedule, ClientHistory client, List<Track> tracks, FaultIndex faults) {
    this.schedule = schedule;
    this.client = client;
    this.tracks = tracks;
    this.faults = faults;
    for (Track track : tracks) {
      owed += owedFrom(track, 0);
      checkHoles(track, firstCopies(track));
    }
  }

  /** Returns the number of a track's owed messages that are due from a time on. */
  long owedFrom(Track track, long nanos) {
    int first = Math.max(firstOwed(track), schedule.firstDueFrom(track.index, nanos));
    return track.owed.rangeCardinality(first, Math.max(first, endOfOwed(track)));
  }

  /** Passes on each absence that overlaps the stay, with its length and what was lost in it. */
  void addAbsencesTo(LossByGroup groups) {
    List<Connection> connections = client.connections();
    for (int i = 0; i < connections.size(); i++) {
      long leftNanos = connections.get(i).toNanos();
      if (leftNanos != ClientHistory.NEVER) {
        long backNanos =
            i + 1 < connections.size() ? connections.get(i + 1).fromNanos() : ClientHistory.NEVER;
        long fromNanos = leftNanos - LossClassifier.IN_FLIGHT_NANOS;
        long due =
            tracks.stream()
                .mapToLong(track -> owedFrom(track, fromNanos) - owedFrom(track, backNanos))
                .sum();
        groups.add(
            (backNanos - Math.max(0, leftNanos)) / 1e9, due, lostByAbsence.getOrDefault(i, 0L));
      }
    }
  }

  Tally tally() {
    return new Tally(
        owed,
        received,
        lost,
        lostSilently,
        duplicated,
        outOfOrder,
        client.unexpected() + outsideStay,
        Math.max(0, client.sockets().size() - 1),
        client.sockets().stream().filter(each -> each.toNanos() != ClientHistory.NEVER).count(),
        client.gaps().size(),
        (long) client.gaps().size() - neededGaps.cardinality());
  }

  Map<LossCause, Long> lostByCause() {
    return lostByCause;
  }

  long lostWithoutFault() {
    return lostWithoutFault;
  }

  /** Returns the loss expected without replay: the time away in the stay times the room's rate. */
  double predictedLoss() {
    List<Connection> connections = client.connections();
    long endNanos = Math.min(client.stay().owedToNanos(), schedule.lengthNanos());
    long awayNanos = 0;
    for (int i = 0; i < connections.size(); i++) {
      long backNanos = i + 1 < connections.size() ? connections.get(i + 1).fromNanos() : endNanos;
      long leftNanos =
          Math.max(Math.max(0, client.stay().owedFromNanos()), connections.get(i).toNanos());
      awayNanos += Math.max(0, Math.min(backNanos, endNanos) - Math.min(leftNanos, endNanos));
    }
    return (double) awayNanos / schedule.lengthNanos() * schedule.messagesInRoom(client.room());
  }

  /** {@code shared} says whether the client's subscriptions share its connections. */
  History.Client history(String room, CloseAttribution attribution, boolean shared) {
    List<ClientHistory.Gap> gaps = client.gaps();
    return new History.Client(
        client.client(),
        room,
        client.connections().stream().map(attribution.savedFor(client.client())).toList(),
        IntStream.range(0, gaps.size())
            .mapToObj(
                i ->
                    new History.Gap(
                        LatencyPercentiles.millis(gaps.get(i).atNanos()),
                        gaps.get(i).reason(),
                        !neededGaps.get(i)))
            .toList(),
        Stream.concat(ranges.stream(), lostRanges.stream().map(this::toResult))
            .sorted(
                Comparator.comparingInt(History.Range::publisher)
                    .thenComparingInt(History.Range::first))
            .toList(),
        attribution.refusals(client),
        client.corrupted(),
        shared ? savedStay(attribution) : null);
  }

  private History.Stay savedStay(CloseAttribution attribution) {
    Stay stay = client.stay();
    boolean began = stay.owedFromNanos() < stay.owedToNanos();
    return new History.Stay(
        began ? LatencyPercentiles.millis(Math.max(0, stay.owedFromNanos())) : null,
        began && stay.owedToNanos() != ClientHistory.NEVER
            ? LatencyPercentiles.millis(stay.owedToNanos())
            : null,
        client.sockets().stream().map(attribution.savedFor(client.client())).toList());
  }

  private int firstOwed(Track track) {
    return client.stay().firstOwed(schedule, track.index);
  }

  private int endOfOwed(Track track) {
    return client.stay().endOfOwed(schedule, track.index);
  }

  /** Returns the part of a span that the stay explains, and counts the rest as unexpected. */
  private Span withinStay(Track track, Span span) {
    // After a gap, a server starts again from the oldest message that it has.
    long fromNanos =
        client.epochOf(span).gaps() > 0 ? Long.MIN_VALUE : client.stay().optionalFromNanos();
    int first = Math.max(span.first(), schedule.firstDueFrom(track.index, fromNanos));
    int end =
        Math.max(
            first,
            Math.min(
                span.end(), schedule.firstDueFrom(track.index, client.stay().optionalToNanos())));
    outsideStay += (long) span.end() - span.first() - (end - first);
    return new Span(first, end, span.epoch());
  }

  /** Counts a track's arrivals, and returns the spans of first copies, keyed by their start. */
  private NavigableMap<Integer, Span> firstCopies(Track track) {
    NavigableMap<Integer, Span> firstCopies = new TreeMap<>();
    int beyondHighest = 0;
    for (Span arrived : client.arrivals().get(track.publisher)) {
      Span span = withinStay(track, arrived);
      for (int from = span.first(), to; from < span.end(); from = to) {
        Map.Entry<Integer, Span> earlier = firstCopies.floorEntry(from);
        if (earlier != null && earlier.getValue().end() > from) {
          to = Math.min(span.end(), earlier.getValue().end());
          duplicated += to - from;
          addRange(track, from, to, Fate.DUPLICATED);
        } else {
          to = Math.min(span.end(), requireNonNullElse(firstCopies.higherKey(from), span.end()));

          if (from < beyondHighest) {
            outOfOrder += to - from;
            addRange(track, from, to, Fate.OUT_OF_ORDER);
          }
          beyondHighest = Math.max(beyondHighest, to);
          firstCopies.put(from, new Span(from, to, span.epoch()));
          addReceived(
              track,
              Math.max(from, firstOwed(track)),
              Math.min(to, endOfOwed(track)),
              client.epochOf(span));
        }
      }
    }
    return firstCopies;
  }

  /** Records received messages. Those due before a resumed connection began count as replayed. */
  private void addReceived(Track track, int from, int to, Epoch epoch) {
    received += Math.max(0, to - from);
    Connection connection =
        client.connections().isEmpty() ? null : client.connections().get(epoch.connection());
    int firstLive =
        connection != null && connection.resumed()
            ? schedule.firstDueFrom(track.index, connection.fromNanos())
            : 0;
    addRange(track, from, Math.min(to, firstLive), Fate.REPLAYED);
    addRange(track, Math.max(from, firstLive), to, Fate.LIVE);
  }

  private void checkHoles(Track track, NavigableMap<Integer, Span> firstCopies) {
    int from = 0;
    int below = 0;
    for (Span span : firstCopies.values()) {
      checkHole(track, from, span.first(), below, span.epoch());
      from = span.end();
      below = span.epoch();
    }
    checkHole(track, from, schedule.messagesIn(track.index), below, client.epochs().size() - 1);
  }

  /**
   * Records the owed messages in the hole {@code [start, end)} as lost. Its neighbours arrived in
   * the epochs {@code below} and {@code above}.
   */
  private void checkHole(Track track, int start, int end, int below, int above) {
    int from = Math.max(start, firstOwed(track));
    int to = Math.min(end, endOfOwed(track));
    if (from >= to || !track.owed.intersects(from, to)) {
      return;
    }
    if (epochs == null) {
      epochs = new EpochIndex(schedule, client, tracks);
    }
    long nextDueNanos =
        end < schedule.messagesIn(track.index) ? track.dueNanos(end) : ClientHistory.NEVER;
    LossClassifier context =
        new LossClassifier(
            client, epochs, track, Math.min(below, above), Math.max(below, above), nextDueNanos);
    neededGaps.set(context.firstGap(), context.endGap());
    int rangeStart = from;
    LossCause rangeCause = null;
    boolean rangeWithoutFault = false;
    for (int sequence = from; sequence <= to; sequence++) {
      LossCause cause = null;
      boolean withoutFault = false;
      if (sequence < to && track.owed.contains(sequence)) {
        LossClassifier.CursorSkip skip = context.skipOf(sequence);
        cause = context.causeOf(sequence, skip);
        context
            .absenceAt(track.dueNanos(sequence))
            .ifPresent(left -> lostByAbsence.merge(left, 1L, Long::sum));
        withoutFault = context.precedesEveryFault(sequence, skip, cause, faults);
      }
      if (cause != rangeCause || withoutFault != rangeWithoutFault) {
        if (rangeCause != null) {
          addLoss(new LostRange(context, rangeStart, sequence - 1, rangeCause, rangeWithoutFault));
        }
        rangeStart = sequence;
        rangeCause = cause;
        rangeWithoutFault = withoutFault;
      }
    }
  }

  private void addLoss(LostRange range) {
    long count = range.last() - range.first() + 1L;
    lostRanges.add(range);
    lost += count;
    lostSilently += range.context().isSignalled() ? 0 : count;
    lostWithoutFault += range.withoutFault() ? count : 0;
    lostByCause.merge(range.cause(), count, Long::sum);
  }

  private void addRange(Track track, int from, int to, Fate fate) {
    if (from < to) {
      double fromMs = LatencyPercentiles.millis(track.dueNanos(from));
      double toMs = LatencyPercentiles.millis(track.dueNanos(to - 1));
      ranges.add(
          new History.Range(track.publisher, from, to - 1, fromMs, toMs, fate, null, null, null));
    }
  }

  private History.Range toResult(LostRange range) {
    Track track = range.context().track();
    return new History.Range(
        track.publisher,
        range.first(),
        range.last(),
        LatencyPercentiles.millis(track.dueNanos(range.first())),
        LatencyPercentiles.millis(track.dueNanos(range.last())),
        range.context().isSignalled() ? Fate.LOST_AND_TOLD : Fate.LOST_SILENTLY,
        range.cause(),
        range.evidence(),
        range.fault(faults).map(FaultEvent::description).orElse(null));
  }
}
