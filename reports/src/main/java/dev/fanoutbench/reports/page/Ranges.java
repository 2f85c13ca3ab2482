package dev.fanoutbench.reports.page;

import java.util.List;
import java.util.OptionalDouble;

/** Figures with their uncertainty, one under another on a common axis. */
public record Ranges(String title, String note, List<Range> ranges) implements Block {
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
