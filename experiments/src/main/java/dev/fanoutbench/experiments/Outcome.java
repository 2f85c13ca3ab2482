package dev.fanoutbench.experiments;

import dev.fanoutbench.reports.render.Report;
import dev.fanoutbench.reports.result.Status;

/** How an experiment came out, and its text for a terminal. */
public record Outcome(String text, Status status) {
  public static Outcome of(Report report) {
    return new Outcome(report.text(), report.result().status());
  }
}
