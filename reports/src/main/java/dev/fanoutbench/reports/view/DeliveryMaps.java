package dev.fanoutbench.reports.view;

import dev.fanoutbench.checker.result.History.Fate;
import java.util.List;

/** The delivery maps of a scenario's variants, on one axis of time. */
public record DeliveryMaps(String scenario, CountNouns nouns, List<Panel> panels)
    implements PageSection {
  /**
   * One run: a row for each client or group of clients, and time across. Places run from 0 to 1.
   *
   * @param marks from the mildest fate to the worst, which is the order to paint them in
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

  /** Text at a place on an axis. */
  public record Label(double at, String text) {}

  /** A fault, from its start to its end. */
  public record Fault(double from, double to, String name, String detail) {}

  /** A stretch of a row in which messages had a fate. {@code detail} says whose, and which. */
  public record Mark(int row, double from, double to, Fate fate, String detail) {}

  /**
   * From the mildest to the worst. A reordering, being rare, is in the legend only if it is on a
   * map.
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
