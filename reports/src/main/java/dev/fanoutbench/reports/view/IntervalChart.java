package dev.fanoutbench.reports.view;

import java.util.List;
import java.util.OptionalDouble;

/** A chart of values with their confidence intervals, one per row on a common axis. */
public record IntervalChart(String title, String note, List<Range> ranges) implements PageSection {
  /**
   * One row of the chart. Positions on the axis range from 0 to 1.
   *
   * @param origin where the bar starts
   * @param limit the threshold that the value should stay under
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
