package dev.fanoutbench.reports.view;

import java.util.List;

/** A part of a page, under a heading of its own. */
public sealed interface PageSection
    permits Table,
        LineCharts,
        IntervalChart,
        DeliveryMaps,
        ClientTimelines,
        PageSection.Command,
        PageSection.Links {
  String title();

  /** Whether the section has no content, in which case the page omits it. */
  boolean isEmpty();

  /**
   * A shell command, or other lines to copy.
   *
   * @param inSummary whether the terminal and Markdown show it too
   */
  record Command(String title, String line, boolean inSummary) implements PageSection {
    public Command(String title, String line) {
      this(title, line, false);
    }

    @Override
    public boolean isEmpty() {
      return line.isEmpty();
    }
  }

  /** Links to other reports, each with its verdict. */
  record Links(String title, List<Link> links) implements PageSection {
    @Override
    public boolean isEmpty() {
      return links.isEmpty();
    }
  }

  /** A link to the report in {@code folder}, which is relative to this report's folder. */
  record Link(String folder, ReportPage page) {}
}
