package dev.fanoutbench.reports.view;

import dev.fanoutbench.checker.result.History.Fate;
import java.util.List;

/** The delivery maps of a scenario's variants, on a common time axis. */
public record DeliveryMaps(String scenario, WorkloadTerms nouns, List<Panel> panels)
    implements PageSection {
  /**
   * The map of one run, with a row per client or group of clients, and time on the x axis.
   * Positions range from 0 to 1.
   *
   * @param marks in painting order, from the mildest fate to the worst
   */
  public record Panel(
      String name,
      String summary,
      int rows,
      String rowsNote,
      List<Label> rowLabels,
      List<Label> timeLabels,
      List<Fault> faults,
      List<Mark> marks) {}

  /** A label at a position on an axis. */
  public record Label(double at, String text) {}

  /** A fault, from its start to its end. */
  public record Fault(double from, double to, String name, String detail) {}

  /** A part of a row whose messages share a fate. {@code detail} is the tooltip. */
  public record Mark(int row, double from, double to, Fate fate, String detail) {}

  /**
   * Returns the legend's fates, mildest first. Reordering is rare, so it is listed only if a map
   * shows it.
   */
  public List<Fate> legend() {
    return nouns.fates().stream()
        .filter(
            fate ->
                fate != Fate.OUT_OF_ORDER
                    || panels.stream()
                        .flatMap(panel -> panel.marks.stream())
                        .anyMatch(mark -> mark.fate == fate))
        .toList();
  }

  @Override
  public String title() {
    return "Delivery map";
  }

  @Override
  public boolean isEmpty() {
    return panels.isEmpty();
  }
}
