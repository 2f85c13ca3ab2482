package dev.fanoutbench.chaos.run;

import static java.util.Comparator.comparing;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.checker.result.CloseStatistics;
import dev.fanoutbench.checker.result.History.Closer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Builds the warnings about closed connections and refusals that no fault explains. */
final class CloseWarnings {
  /** The prefix of each warning that suspects the harness's own client. */
  static final String OWN_CLIENT = "the harness's own client may be at fault";

  private static final int MAX_GROUPS = 5;

  private CloseWarnings() {}

  /**
   * Returns a warning for each of the largest groups, and one for all the rest. Groups that suspect
   * the harness's client come first.
   */
  static List<String> of(CloseStatistics closes) {
    List<CloseStatistics.Group> shown =
        closes.groups().stream()
            .filter(group -> group.fault() == null)
            .sorted(comparing(group -> group.clientSuspect() == null))
            .limit(MAX_GROUPS)
            .toList();
    List<String> warnings = new ArrayList<>(shown.stream().map(CloseWarnings::warning).toList());
    long rest =
        closes.closedUnexplained()
            + closes.refusedUnexplained()
            - shown.stream().mapToLong(CloseStatistics.Group::count).sum();
    if (rest > 0) {
      warnings.add(
          String.format(
              Locale.ROOT,
              "no fault explains %,d more closes or refusals, for other reasons",
              rest));
    }
    return warnings;
  }

  private static String warning(CloseStatistics.Group group) {
    String reason = new CloseReason(group.by(), group.code(), group.reason()).describe();
    String facts =
        "no fault explains %s of %s, %s: %s"
            .formatted(
                count(group.count(), noun(group)),
                count(group.clients(), group.role().toString()),
                time(group),
                group.by() == Closer.CLIENT ? "the client closed it: " + reason : reason);
    return group.clientSuspect() == null
        ? facts
        : "%s, so the loss that follows may not be the server's: %s; %s"
            .formatted(OWN_CLIENT, group.clientSuspect(), facts);
  }

  private static String noun(CloseStatistics.Group group) {
    if (group.by() != null) {
      return "closed connection";
    }
    return group.role() == CloseStatistics.Role.PUBLISHER ? "refused request" : "refused handshake";
  }

  private static String time(CloseStatistics.Group group) {
    if (group.toMs() <= 0) {
      return "during set-up";
    }
    String from = seconds(group.fromMs());
    String to = seconds(group.toMs());
    return from.equals(to) ? "at " + to : "from " + from + " to " + to;
  }

  private static String seconds(double ms) {
    return String.format(Locale.ROOT, "%.1f s", ms / 1000);
  }

  private static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
