package dev.fanoutbench.reports.summary;

import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.LossCause;
import java.util.stream.DoubleStream;

/**
 * How far clients were behind when they found that messages had been trimmed, which is the
 * retention that they would have needed.
 *
 * @param messages the number of the room's messages, from the first trimmed one on
 * @param ageMs the age of the first trimmed message
 */
public record TrimmedBacklog(double messages, double ageMs) {
  public static final TrimmedBacklog NONE = new TrimmedBacklog(0, 0);

  /** Returns a client's largest backlog. A loss is found at the next gap frame or connection. */
  static TrimmedBacklog of(History.Client client) {
    TrimmedBacklog largest = NONE;
    for (History.Range range : client.ranges()) {
      if (range.cause() == LossCause.TRIMMED) {
        double connectedMs =
            firstAtOrAfter(
                range.toMs(), client.connections().stream().mapToDouble(each -> each.fromMs()));
        double gapMs =
            firstAtOrAfter(range.toMs(), client.gaps().stream().mapToDouble(History.Gap::atMs));
        double foundMs = range.fate() == Fate.LOST_AND_TOLD ? gapMs : connectedMs;
        if (!Double.isNaN(foundMs)) {
          largest =
              largest.max(
                  new TrimmedBacklog(
                      messagesDue(client, range.fromMs(), foundMs), foundMs - range.fromMs()));
        }
      }
    }
    return largest;
  }

  public TrimmedBacklog max(TrimmedBacklog other) {
    return new TrimmedBacklog(Math.max(messages, other.messages), Math.max(ageMs, other.ageMs));
  }

  private static double firstAtOrAfter(double fromMs, DoubleStream times) {
    return times.filter(atMs -> atMs >= fromMs).min().orElse(Double.NaN);
  }

  /** Estimates the messages due between two times, assuming an even spread within each range. */
  private static double messagesDue(History.Client client, double fromMs, double toMs) {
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
