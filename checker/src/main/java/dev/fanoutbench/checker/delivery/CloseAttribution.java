package dev.fanoutbench.checker.delivery;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.checker.delivery.FaultScope.Match;
import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the fault that explains a close or a refusal, if there is one. Immutable. */
final class CloseAttribution {
  /** The client number that stands for a publisher's connections. */
  static final int PUBLISHER = -1;

  /** Refusals that are further apart than this are separate entries in a history. */
  private static final double MAX_PAUSE_MS = SECONDS.toMillis(10);

  private record RefusalKind(String node, CloseReason reason) {}

  private final List<FaultScope> scopes;

  CloseAttribution(List<FaultEvent> faults) {
    scopes =
        faults.stream().sorted(comparingLong(FaultEvent::fromNanos)).map(FaultScope::new).toList();
  }

  /**
   * Returns the fault that explains an entry's first failure. Null unless its first and last
   * failures are both explained.
   */
  @Nullable String faultOf(int client, ConnectionFailure failure) {
    return failure.count() > 1 && faultAt(client, failure, failure.toNanos()) == null
        ? null
        : faultAt(client, failure, failure.fromNanos());
  }

  /** Returns a function that gives a client's connection as it is saved, with its close. */
  Function<ClientHistory.Connection, History.Connection> savedFor(int client) {
    return connection ->
        new History.Connection(
            connection.node(),
            LatencyPercentiles.millis(connection.fromNanos()),
            connection.toNanos() == ClientHistory.NEVER
                ? null
                : LatencyPercentiles.millis(connection.toNanos()),
            connection.resumed(),
            connection.failure().map(failure -> toResult(client, failure)).orElse(null));
  }

  private History.Close toResult(int client, ConnectionFailure close) {
    CloseReason reason = close.reason();
    return new History.Close(
        requireNonNull(reason.by()), reason.code(), reason.text(), faultOf(client, close));
  }

  /** Returns a client's refusals, merging adjacent ones of one node, reason and fault. */
  List<History.Refusal> refusals(ClientHistory client) {
    List<History.Refusal> saved = new ArrayList<>();
    Map<RefusalKind, Integer> latest = new HashMap<>();
    for (ConnectionFailure each : client.refusals()) {
      RefusalKind kind = new RefusalKind(each.node(), each.reason());
      String fault = faultOf(client.client(), each);
      double fromMs = LatencyPercentiles.millis(each.fromNanos());
      Integer index = latest.get(kind);
      if (index != null
          && Objects.equals(saved.get(index).fault(), fault)
          && fromMs - saved.get(index).toMs() <= MAX_PAUSE_MS) {
        History.Refusal earlier = saved.get(index);
        saved.set(index, refusal(each, earlier.fromMs(), earlier.count() + each.count(), fault));
      } else {
        latest.put(kind, saved.size());
        saved.add(refusal(each, fromMs, each.count(), fault));
      }
    }
    return saved;
  }

  private static History.Refusal refusal(
      ConnectionFailure last, double fromMs, long count, @Nullable String fault) {
    return new History.Refusal(
        last.node(),
        fromMs,
        LatencyPercentiles.millis(last.toNanos()),
        count,
        last.reason().code(),
        last.reason().text(),
        fault);
  }

  /**
   * Returns the fault that matches a failure best, or null. Among equal matches, the last to have
   * begun wins; a fault that had not quite begun wins only if there is no other.
   */
  private @Nullable String faultAt(int client, ConnectionFailure failure, long nanos) {
    String best = null;
    Match bestMatch = Match.NONE;
    for (FaultScope scope : scopes) {
      Match match = scope.match(client, failure, nanos);
      if (match.compareTo(bestMatch) > 0
          || (match == bestMatch && match != Match.NONE && scope.fault().fromNanos() <= nanos)) {
        best = scope.fault().description();
        bestMatch = match;
      }
    }
    return best;
  }
}
