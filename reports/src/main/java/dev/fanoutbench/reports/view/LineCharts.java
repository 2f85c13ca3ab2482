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

  /** How an axis is divided. */
  public enum Scale {
    LINEAR,
    LOG,
    /** HdrHistogram's: 1 is the 90th percentile, 2 the 99th, and so on. */
    NINES,
    /** Values are indexes into the axis's names. */
    NAMES
  }

  /** {@code names} is empty unless the scale is that of names. */
  public record Axis(String label, Scale scale, List<String> names) {
    public Axis(String label, Scale scale) {
      this(label, scale, List.of());
    }
  }

  /** A line through points of rising x. Lines of the same {@code style} look alike. */
  public record Line(String name, int style, List<Point> points) {}

  /** A line breaks off at a point with no y. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record Point(double x, @Nullable Double y) {}

  /** A stretch of the x axis that is shaded. */
  public record Band(double from, double to) {}

  /** One pair of axes. A line with no point is left out. */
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

  /** A line for each thing, whose style is its place in the list. */
  public static <T> List<Line> lines(
      List<T> things, Function<T, String> name, Function<T, List<Point>> points) {
    return IntStream.range(0, things.size())
        .mapToObj(i -> new Line(name.apply(things.get(i)), i, points.apply(things.get(i))))
        .toList();
  }

  @Override
  public boolean isEmpty() {
    return charts.isEmpty();
  }
}
