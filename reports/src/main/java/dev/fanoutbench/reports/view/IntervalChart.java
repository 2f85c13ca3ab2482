package dev.fanoutbench.reports.view;

import java.util.List;
import java.util.OptionalDouble;

/** Figures with their uncertainty, one under another on a common axis. */
public record IntervalChart(String title, String note, List<Range> ranges) implements PageSection {
  /**
   * Places on the axis run from 0 to 1.
   *
   * @param origin where the bar starts
   * @param limit what the figure should stay under
   */
  public record Range(
      String label,
      String text,
      double origin,
      double value,
      double low,
      double high,
      OptionalDouble limit) {}

  @Override
  public boolean isEmpty() {
    return ranges.isEmpty();
  }
}
