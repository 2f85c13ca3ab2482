package dev.fanoutbench.reports.render;

import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.reports.view.DeliveryMaps;
import dev.fanoutbench.reports.view.DeliveryMaps.Mark;
import dev.fanoutbench.reports.view.DeliveryMaps.Panel;
import dev.fanoutbench.reports.view.Phrases;

/** The pixel positions of the parts of one delivery map. */
public record MapLayout(Panel panel) {
  public static final int WIDTH = 360;
  public static final int HEIGHT = 342;
  public static final int LEFT = 64;
  public static final int TOP = 60;
  public static final int PLOT_WIDTH = 280;
  public static final int PLOT_HEIGHT = 240;
  public static final int MAX_PANELS_PER_ROW = 3;

  /** The smallest size of a mark, so that a single message shows among millions. */
  private static final double MIN_MARK = 3;

  private static final double CHAR_WIDTH = 6.0;

  /** A rectangle. */
  public record Box(double x, double y, double width, double height) {}

  /** Returns the number of panels per row in {@code delivery-map.svg}. */
  public static int panelsPerRow(DeliveryMaps maps) {
    int panels = maps.panels().size();
    return panels == MAX_PANELS_PER_ROW + 1 ? 2 : Math.min(panels, MAX_PANELS_PER_ROW);
  }

  /** Returns a fate's SVG fill. Lightness and patterns keep fills distinct without colour. */
  public static String fill(Fate fate) {
    return switch (fate) {
      case LIVE, DONE -> "#d7e3ec";
      case REPLAYED, PENDING -> "#2b8cce";
      case DUPLICATED -> "url(#duplicated)";
      case OUT_OF_ORDER -> "#00614a";
      case LOST_AND_TOLD, DEAD_LETTERED -> "url(#told)";
      case LOST_SILENTLY -> "#8c1004";
    };
  }

  public static String text(String raw, int maxChars) {
    return Phrases.truncate(Phrases.printable(raw), maxChars);
  }

  public double x(double position) {
    return roundToTenths(LEFT + position * PLOT_WIDTH);
  }

  public double y(double position) {
    return roundToTenths(TOP + position * PLOT_HEIGHT);
  }

  public double width(double from, double to) {
    return roundToTenths(Math.max(MIN_MARK, (to - from) * PLOT_WIDTH));
  }

  public Box box(Mark mark) {
    double row = (double) PLOT_HEIGHT / panel.rows();
    double height =
        mark.fate() == Fate.LIVE || mark.fate() == Fate.DONE ? row : Math.max(MIN_MARK, row);
    // Tall rows get a line between them. Thin rows overlap, so that no seam shows.
    double seam = row >= 2 * MIN_MARK ? 1 : -0.3;
    return new Box(
        x(mark.from()),
        y((double) mark.row() / panel.rows()),
        width(mark.from(), mark.to()),
        roundToTenths(height - seam));
  }

  /** Returns a fault's name, cut to fit before the next fault; empty if too short to read. */
  public String caption(int fault) {
    double next =
        fault + 1 < panel.faults().size() ? x(panel.faults().get(fault + 1).from()) : WIDTH;
    int fits = (int) ((next - x(panel.faults().get(fault).from())) / CHAR_WIDTH) - 1;
    return fits < 6 ? "" : text(panel.faults().get(fault).name(), fits);
  }

  private static double roundToTenths(double pixels) {
    return Math.rint(pixels * 10) / 10;
  }
}
