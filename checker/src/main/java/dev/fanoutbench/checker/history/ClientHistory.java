package dev.fanoutbench.checker.history;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one client saw, once the run is over. Each connection and each gap opens an
 * <i>epoch</i>, which places them exactly among the messages.
 *
 * @param arrivals for each publisher, in the order in which they came
 * @param refusals its attempts to connect that failed
 * @param corrupted the copies whose payload was changed, which are not among the arrivals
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
    long corrupted) {
  public static final long NEVER = Long.MAX_VALUE;

  /**
   * From {@code subscribed} to the disconnect, or to {@link #NEVER}.
   *
   * @param close none if it lasted
   * @param ageNanos how long it had lasted at its close, with the time before the run's start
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

  /** A notice that messages may be missing. */
  public record Gap(long atNanos, String reason) {}

  /** The index of the connection, and the number of gaps so far. */
  public record Epoch(int connection, int gaps) {}

  /** The messages {@code first} up to {@code end}, exclusive, which came during one epoch. */
  public record Span(int first, int end, int epoch) {}

  /**
   * A time for which the client was held up.
   *
   * @param wellUntilNanos the last arrival before it; in a quiet room, its cause can lie that far
   *     back
   * @param toNanos never, for a client that heard nothing more though more was due
   */
  public record Delay(long wellUntilNanos, long toNanos, long longestSilenceNanos) {}

  /** The whole testimony, if this is the last of a {@link ClientLog}'s chapters. */
  public ClientHistory after(List<ClientHistory> earlier) {
    List<ClientHistory> chapters = Stream.concat(earlier.stream(), Stream.of(this)).toList();
    return new ClientHistory(
        client,
        room,
        join(chapters, ClientHistory::connections),
        join(chapters, ClientHistory::gaps),
        join(chapters, ClientHistory::epochs),
        IntStream.range(0, arrivals.size())
            .mapToObj(publisher -> join(chapters, chapter -> chapter.arrivals.get(publisher)))
            .toList(),
        join(chapters, ClientHistory::delays),
        unexpected,
        refusals,
        corrupted);
  }

  /** Its closes, and then its refusals. */
  public List<ConnectionFailure> failures() {
    return Stream.concat(
            connections.stream().flatMap(each -> each.failure().stream()), refusals.stream())
        .toList();
  }

  private static <T> List<T> join(
      List<ClientHistory> chapters, Function<ClientHistory, List<T>> part) {
    return chapters.stream().map(part).flatMap(List::stream).toList();
  }

  public Epoch epochOf(Span span) {
    return epochs.get(span.epoch);
  }

  /** The epoch in which the run ended. */
  Epoch lastEpoch() {
    return epochs.get(epochs.size() - 1);
  }
}
