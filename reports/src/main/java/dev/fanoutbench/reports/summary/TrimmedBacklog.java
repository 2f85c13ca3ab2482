package dev.fanoutbench.reports.summary;

import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.LossCause;
import java.util.stream.DoubleStream;

/**
 * How far clients were behind when they found that messages had been trimmed: what a stream would
 * have had to keep for them.
 *
 * @param messages of the room, from the first trimmed one on
 * @param ageMs of that first one
 */
public record TrimmedBacklog(double messages, double ageMs) {
  public static final TrimmedBacklog NONE = new TrimmedBacklog(0, 0);

  /** The largest of one client. A loss is found at the next gap, or else at the next connection. */
  static TrimmedBacklog of(History.Client client) {
    TrimmedBacklog largest = NONE;
    for (History.Range range : client.ranges()) {
      if (range.cause() == LossCause.TRIMMED) {
        double connectedMs =
            firstFrom(
                range.toMs(), client.connections().stream().mapToDouble(each -> each.fromMs()));
        double toldMs =
            firstFrom(range.toMs(), client.gaps().stream().mapToDouble(History.Gap::atMs));
        double foundMs = range.fate() == Fate.LOST_AND_TOLD ? toldMs : connectedMs;
        if (!Double.isNaN(foundMs)) {
          largest =
              largest.max(
                  new TrimmedBacklog(
                      due(client, range.fromMs(), foundMs), foundMs - range.fromMs()));
        }
      }
    }
    return largest;
  }

  public TrimmedBacklog max(TrimmedBacklog other) {
    return new TrimmedBacklog(Math.max(messages, other.messages), Math.max(ageMs, other.ageMs));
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
