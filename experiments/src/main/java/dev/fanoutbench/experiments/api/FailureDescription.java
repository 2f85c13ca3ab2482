package dev.fanoutbench.experiments.api;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.RunResult;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Builds the message of a failed assertion, which lists the affected clients and messages. */
final class FailureDescription {
  private static final int MAX_CLIENTS = 10;
  private static final int MAX_RANGES = 5;

  private FailureDescription() {}

  static String of(
      RunResult run,
      List<History.Client> history,
      String label,
      ToLongFunction<Tally> count,
      Set<History.Fate> fates) {
    Map<Integer, List<History.Client>> histories =
        history.stream().collect(groupingBy(History.Client::client));
    List<ClientTally> clients =
        run.clients().stream().filter(client -> count.applyAsLong(client.tally()) > 0).toList();
    Function<ClientTally, String> line =
        client ->
            "client %d %s"
                .formatted(
                    client.client(), rooms(requireNonNull(histories.get(client.client())), fates));
    return "%d %s, of %d owed, at %d of %d clients\n  %s"
        .formatted(
            count.applyAsLong(run.totals()),
            label,
            run.totals().owed(),
            clients.size(),
            run.clients().size(),
            joinAtMost(clients, MAX_CLIENTS, line, "\n  "));
  }

  private static String rooms(List<History.Client> subscriptions, Set<History.Fate> fates) {
    List<History.Client> affected =
        subscriptions.stream()
            .filter(
                each ->
                    subscriptions.size() == 1
                        || each.ranges().stream().anyMatch(range -> fates.contains(range.fate())))
            .toList();
    return joinAtMost(
        affected, MAX_RANGES, each -> "in " + each.room() + ": " + messages(each, fates), "; ");
  }

  private static String messages(History.Client client, Set<History.Fate> fates) {
    return joinAtMost(
        client.ranges().stream().filter(range -> fates.contains(range.fate())).toList(),
        MAX_RANGES,
        FailureDescription::describe,
        "; ");
  }

  private static String describe(History.Range range) {
    return String.format(
        Locale.ROOT,
        "%s of publisher %d, due at %.2f s%s",
        range.first() == range.last()
            ? "message " + range.first()
            : "messages " + range.first() + " to " + range.last(),
        range.publisher(),
        range.fromMs() / 1e3,
        range.cause() == null ? "" : " (" + range.cause() + ")");
  }

  private static <T> String joinAtMost(
      List<T> all, int limit, Function<T, String> text, String separator) {
    return all.stream().limit(limit).map(text).collect(joining(separator))
        + (all.size() > limit ? separator + "and " + (all.size() - limit) + " more" : "");
  }
}
