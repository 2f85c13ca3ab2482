package dev.fanoutbench.reports.findings;

import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.reports.result.History.Fate;
import java.util.stream.DoubleStream;

/**
 * How far clients were behind when they found that messages had been trimmed: what a stream would
 * have had to keep for them.
 *
 * @param messages of the room, from the first trimmed one on
 * @param ageMs of that first one
 */
record Backlog(double messages, double ageMs) {
  static final Backlog NONE = new Backlog(0, 0);

  /** The largest of one client. A loss is found at the next gap, or else at the next connection. */
  static Backlog of(History.Client client) {
    Backlog largest = NONE;
    for (History.Range range : client.ranges()) {
      if (range.cause() == Cause.TRIMMED) {
        double connectedMs =
            firstFrom(
                range.toMs(), client.connections().stream().mapToDouble(each -> each.fromMs()));
        double toldMs =
            firstFrom(range.toMs(), client.gaps().stream().mapToDouble(History.Gap::atMs));
        double foundMs = range.fate() == Fate.LOST_AND_TOLD ? toldMs : connectedMs;
        if (!Double.isNaN(foundMs)) {
          largest =
              largest.max(
                  new Backlog(due(client, range.fromMs(), foundMs), foundMs - range.fromMs()));
        }
      }
    }
    return largest;
  }

  Backlog max(Backlog other) {
    return new Backlog(Math.max(messages, other.messages), Math.max(ageMs, other.ageMs));
  }

  private static double firstFrom(double fromMs, DoubleStream times) {
    return times.filter(atMs -> atMs >= fromMs).min().orElse(Double.NaN);
  }

  /** The messages that were due between two times, taken as evenly spread within each range. */
  private static double due(History.Client client, double fromMs, double toMs) {
    return client.ranges().stream()
        .filter(range -> range.fate() != Fate.DUPLICATED && range.fate() != Fate.OUT_OF_ORDER)
        .filter(range -> range.toMs() >= fromMs && range.fromMs() <= toMs)
        .mapToDouble(
            range -> {
              double lengthMs = range.toMs() - range.fromMs();
              double withinMs = Math.min(toMs, range.toMs()) - Math.max(fromMs, range.fromMs());
              return 1 + (range.last() - range.first()) * (lengthMs == 0 ? 1 : withinMs / lengthMs);
            })
        .sum();
  }
}
