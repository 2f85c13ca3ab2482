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

  /** One that is empty is left out. */
  boolean isEmpty();

  /** A line for a shell. */
  record Command(String title, String line) implements PageSection {
    @Override
    public boolean isEmpty() {
      return line.isEmpty();
    }
  }

  /** Other reports, each with its gist. */
  record Links(String title, List<Link> links) implements PageSection {
    @Override
    public boolean isEmpty() {
      return links.isEmpty();
    }
  }

  /** {@code folder} holds the page's report, within the folder of this one. */
  record Link(String folder, ReportPage page) {}
}
