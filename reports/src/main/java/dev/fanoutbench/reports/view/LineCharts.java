package dev.fanoutbench.reports.view;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Line charts that belong together, side by side where there is room. */
public record LineCharts(String title, String note, List<Chart> charts) implements PageSection {
  /** More lines than this cannot be told apart. */
  public static final int MAX_LINES = 12;

  /** The scale of an axis. */
  public enum Scale {
    LINEAR,
    LOG,
    /** HdrHistogram's percentile scale: 1 is the 90th percentile, 2 the 99th, and so on. */
    NINES,
    /** Values are indexes into the axis's names. */
    NAMES
  }

  /** An axis. {@code names} is empty unless the scale is {@link Scale#NAMES}. */
  public record Axis(String label, Scale scale, List<String> names) {
    public Axis(String label, Scale scale) {
      this(label, scale, List.of());
    }
  }

  /** A line through points of rising x. Lines of the same {@code style} look alike. */
  public record Line(String name, int style, List<Point> points) {}

  /** A point of a line. A null y leaves a break in the line. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record Point(double x, @Nullable Double y) {}

  /** A shaded range of the x axis. */
  public record Band(double from, double to) {}

  /** One chart. Lines without any y value are dropped. */
  public record Chart(String title, Axis x, Axis y, List<Line> lines, List<Band> bands) {
    public Chart {
      lines =
          lines.stream()
              .filter(line -> line.points.stream().anyMatch(point -> point.y != null))
              .toList();
      if (lines.size() > MAX_LINES) {
        title += " (the first " + MAX_LINES + " of " + lines.size() + ")";
        lines = lines.subList(0, MAX_LINES);
      }
    }
  }

  public LineCharts {
    charts = charts.stream().filter(chart -> !chart.lines.isEmpty()).toList();
  }

  /** Returns a line for each item, with the item's index as its style. */
  public static <T> List<Line> lines(
      List<T> items, Function<T, String> name, Function<T, List<Point>> points) {
    return IntStream.range(0, items.size())
        .mapToObj(i -> new Line(name.apply(items.get(i)), i, points.apply(items.get(i))))
        .toList();
  }

  @Override
  public boolean isEmpty() {
    return charts.isEmpty();
  }
}
