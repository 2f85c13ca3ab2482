package dev.fanoutbench.checker.history;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one client observed in one subscription. A client's subscriptions follow each
 * other in a run's history.
 *
 * @param connections the times during which the subscription was confirmed
 * @param sockets the client's connections if this is its first subscription, and otherwise empty
 * @param arrivals for each publisher, the spans that arrived, in order of arrival
 * @param unexpected the number of arrivals that were never scheduled for the client's room
 * @param refusals the client's failed attempts to connect if this is its first subscription
 * @param corrupted the number of copies with a changed payload, which are not among the arrivals
 */
public record ClientHistory(
    int client,
    int room,
    List<Connection> connections,
    List<Gap> gaps,
    List<Epoch> epochs,
    List<List<Span>> arrivals,
    List<Delay> delays,
    long unexpected,
    List<ConnectionFailure> refusals,
    long corrupted,
    Stay stay,
    List<Connection> sockets) {
  /** The time of an event that did not happen. It is later than every other time. */
  public static final long NEVER = Long.MAX_VALUE;

  /** Stands for the node of a client that the user's program holds, which may be any. */
  public static final String UNKNOWN_NODE = "an unknown node";

  /**
   * One connection, from {@code subscribed} to the disconnect or to {@link #NEVER}.
   *
   * @param close null if the connection lasted to the end
   * @param ageNanos the connection's age at its close, including any time before the run's start
   */
  public record Connection(
      String node,
      long fromNanos,
      long toNanos,
      boolean resumed,
      @Nullable CloseReason close,
      long ageNanos) {
    public Optional<ConnectionFailure> failure() {
      return Optional.ofNullable(close)
          .map(reason -> new ConnectionFailure(node, reason, toNanos, toNanos, 1, ageNanos));
    }
  }

  /** A {@code gap} frame: the server's notice that messages may be missing. */
  public record Gap(long atNanos, String reason) {}

  /**
   * An <i>epoch</i> is the part of a client's history from one connection or gap frame to the next
   * of either. Each arrival records its epoch, which orders it against connections and gaps without
   * relying on a clock. Epoch 0 precedes the first connection.
   *
   * @param connection the index of the epoch's connection
   * @param gaps the number of gap frames received when the epoch began
   */
  public record Epoch(int connection, int gaps) {}

  /**
   * A <i>span</i> is a run of one track's messages, with the sequence numbers {@code [first, end)},
   * that arrived in order during one epoch.
   */
  public record Span(int first, int end, int epoch) {}

  /**
   * A period in which the client's messages were late or missing. See {@link DelayLog}.
   *
   * @param onTimeUntilNanos the last arrival before the delay; in a quiet room, the cause can lie
   *     that far back
   * @param toNanos the end of the delay; NEVER if nothing more arrived although more was due
   */
  public record Delay(long onTimeUntilNanos, long toNanos, long longestSilenceNanos) {}

  /** Returns the whole history, given that this is the last of a {@link ClientLog}'s segments. */
  public ClientHistory withEarlierSegments(List<ClientHistory> earlier) {
    List<ClientHistory> segments = Stream.concat(earlier.stream(), Stream.of(this)).toList();
    return new ClientHistory(
        client,
        room,
        join(segments, ClientHistory::connections),
        join(segments, ClientHistory::gaps),
        join(segments, ClientHistory::epochs),
        IntStream.range(0, arrivals.size())
            .mapToObj(publisher -> join(segments, segment -> segment.arrivals.get(publisher)))
            .toList(),
        join(segments, ClientHistory::delays),
        unexpected,
        refusals,
        corrupted,
        stay,
        join(segments, ClientHistory::sockets));
  }

  /** Returns this history with the client's own connections and refusals. */
  public ClientHistory withSockets(List<Connection> others, List<ConnectionFailure> theirRefusals) {
    return new ClientHistory(
        client,
        room,
        connections,
        gaps,
        epochs,
        arrivals,
        delays,
        unexpected,
        theirRefusals,
        corrupted,
        stay,
        others);
  }

  /** Returns the client's closes, followed by its refusals. */
  public List<ConnectionFailure> failures() {
    return Stream.concat(
            sockets.stream().flatMap(each -> each.failure().stream()), refusals.stream())
        .toList();
  }

  private static <T> List<T> join(
      List<ClientHistory> segments, Function<ClientHistory, List<T>> part) {
    return segments.stream().map(part).flatMap(List::stream).toList();
  }

  public Epoch epochOf(Span span) {
    return epochs.get(span.epoch);
  }
}
