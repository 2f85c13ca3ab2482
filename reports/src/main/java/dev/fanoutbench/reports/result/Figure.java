package dev.fanoutbench.reports.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/**
 * A figure of a plan, with its range.
 *
 * @param how a sentence on where the figure comes from
 */
public record Figure(double value, double low, double high, Basis basis, String how) {
  /** How far a figure is from a measurement. The later ones are further. */
  public enum Basis {
    /** Nothing was lost in a run of some seconds, which cannot rule out a rare loss. */
    ZERO_IN_SHORT_RUN,
    /** Measured at the full size. */
    MEASURED,
    /** Computed from measurements and the plan's assumptions. */
    COMPUTED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** Widens the range to include the value. */
  public Figure {
    low = Math.min(low, value);
    high = Math.max(high, value);
  }

  public static Figure computed(double value, double low, double high, String how) {
    return new Figure(value, low, high, Basis.COMPUTED, how);
  }

  public Figure times(double factor) {
    return new Figure(value * factor, low * factor, high * factor, basis, how);
  }

  public Figure withHighAtLeast(double bound) {
    return new Figure(value, low, Math.max(high, bound), basis, how);
  }

  /** Returns the sum of some figures, whose ranges add up too. */
  public static Figure sum(Collection<Figure> parts, String how) {
    return new Figure(
        parts.stream().mapToDouble(Figure::value).sum(),
        parts.stream().mapToDouble(Figure::low).sum(),
        parts.stream().mapToDouble(Figure::high).sum(),
        parts.stream().map(Figure::basis).max(Comparator.naturalOrder()).orElse(Basis.COMPUTED),
        how);
  }
}
