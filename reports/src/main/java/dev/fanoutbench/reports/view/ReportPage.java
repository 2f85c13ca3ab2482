package dev.fanoutbench.reports.view;

import dev.fanoutbench.reports.result.ResultStatus;
import java.util.List;

/**
 * One report. All its text is plain, and each renderer escapes it.
 *
 * @param warnings whatever casts doubt on the numbers; they stand before the verdict
 * @param verdict in short paragraphs
 * @param headline the tables for a terminal or a comment
 * @param body all that a browser shows under the verdict
 */
public record ReportPage(
    String title,
    String question,
    String setup,
    ResultStatus status,
    List<String> warnings,
    List<String> verdict,
    List<Table> headline,
    List<PageSection> body) {
  public ReportPage withBody(List<PageSection> sections) {
    return new ReportPage(title, question, setup, status, warnings, verdict, headline, sections);
  }
}
