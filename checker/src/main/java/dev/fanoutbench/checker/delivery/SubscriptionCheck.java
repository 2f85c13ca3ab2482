package dev.fanoutbench.checker.delivery;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientHistory.Connection;
import dev.fanoutbench.checker.history.ClientHistory.Epoch;
import dev.fanoutbench.checker.history.ClientHistory.Span;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.FaultIndex;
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
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks one client's arrivals against the messages that it is {@linkplain Track#owed owed}.
 * Messages are matched by track and sequence number, so a duplicate cannot hide a loss.
 */
final class SubscriptionCheck {
  private final Schedule schedule;
  private final ClientHistory client;
  private final List<Track> tracks;
  private final FaultIndex faults;

  private final List<History.Range> ranges = new ArrayList<>();
  private final List<LostRange> lostRanges = new ArrayList<>();
  private final Map<LossCause, Long> lostByCause = new EnumMap<>(LossCause.class);
  private final BitSet neededGaps = new BitSet();
  private @Nullable EpochIndex epochs;
  private long owed;
  private long received;
  private long lost;
  private long lostSilently;
  private long lostWithoutFault;
  private long duplicated;
  private long outOfOrder;

  SubscriptionCheck(
      Schedule schedule, ClientHistory client, List<Track> tracks, FaultIndex faults) {
    this.schedule = schedule;
    this.client = client;
    this.tracks = tracks;
    this.faults = faults;
    for (Track track : tracks) {
      owed += track.owed.getLongCardinality();
      checkHoles(track, firstCopies(track));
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
        client.unexpected(),
        Math.max(0, client.connections().size() - 1),
        client.connections().stream().filter(each -> each.toNanos() != ClientHistory.NEVER).count(),
        client.gaps().size(),
        (long) client.gaps().size() - neededGaps.cardinality());
  }

  Map<LossCause, Long> lostByCause() {
    return lostByCause;
  }

  long lostWithoutFault() {
    return lostWithoutFault;
  }

  /** Returns the loss expected without replay: the time away in the run times the room's rate. */
  double predictedLoss() {
    List<Connection> connections = client.connections();
    long endNanos = schedule.lengthNanos();
    long awayNanos = 0;
    for (int i = 0; i < connections.size(); i++) {
      long backNanos = i + 1 < connections.size() ? connections.get(i + 1).fromNanos() : endNanos;
      long leftNanos = Math.max(0, connections.get(i).toNanos());
      awayNanos += Math.max(0, Math.min(backNanos, endNanos) - Math.min(leftNanos, endNanos));
    }
    return (double) awayNanos / endNanos * schedule.messagesInRoom(client.room());
  }

  History.Client history(String room) {
    List<ClientHistory.Gap> gaps = client.gaps();
    return new History.Client(
        client.client(),
        room,
        client.connections().stream().map(SubscriptionCheck::toResult).toList(),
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
        List.of(),
        null);
  }

  /** Counts a track's arrivals, and returns the spans of first copies, keyed by their start. */
  private NavigableMap<Integer, Span> firstCopies(Track track) {
    NavigableMap<Integer, Span> firstCopies = new TreeMap<>();
    int beyondHighest = 0;
    for (Span span : client.arrivals().get(track.publisher)) {
      for (int from = span.first(), to; from < span.end(); from = to) {
        Map.Entry<Integer, Span> earlier = firstCopies.floorEntry(from);
        if (earlier != null && earlier.getValue().end() > from) {
          to = Math.min(span.end(), earlier.getValue().end());
          duplicated += to - from;
          addRange(track, from, to, Fate.DUPLICATED);
        } else {
          to = Math.min(span.end(), requireNonNullElse(firstCopies.higherKey(from), span.end()));
          received += to - from;
          if (from < beyondHighest) {
            outOfOrder += to - from;
            addRange(track, from, to, Fate.OUT_OF_ORDER);
          }
          beyondHighest = Math.max(beyondHighest, to);
          firstCopies.put(from, new Span(from, to, span.epoch()));
          addReceived(track, from, to, client.epochOf(span));
        }
      }
    }
    return firstCopies;
  }

  /** Records received messages. Those due before a resumed connection began count as replayed. */
  private void addReceived(Track track, int from, int to, Epoch epoch) {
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
   * Records the owed messages in the hole {@code [from, to)} as lost. Its neighbours arrived in the
   * epochs {@code below} and {@code above}.
   */
  private void checkHole(Track track, int from, int to, int below, int above) {
    if (from == to || !track.owed.intersects(from, to)) {
      return;
    }
    if (epochs == null) {
      epochs = new EpochIndex(schedule, client, tracks);
    }
    long nextDueNanos =
        to < schedule.messagesIn(track.index) ? track.dueNanos(to) : ClientHistory.NEVER;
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

  private static History.Connection toResult(Connection connection) {
    return new History.Connection(
        connection.node(),
        LatencyPercentiles.millis(connection.fromNanos()),
        connection.toNanos() == ClientHistory.NEVER
            ? null
            : LatencyPercentiles.millis(connection.toNanos()),
        connection.resumed(),
        null);
  }
}
