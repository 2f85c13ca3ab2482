package dev.fanoutbench.reports.view;

import dev.fanoutbench.reports.result.ResultStatus;
import java.util.List;

/**
 * One report. All its text is plain, and each renderer escapes it.
 *
 * @param warnings anything that casts doubt on the numbers; shown before the verdict
 * @param verdict the conclusions, in short paragraphs
 * @param headline the main tables, for a terminal or a pull request comment
 * @param body the sections that the HTML report shows under the verdict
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
  /** Returns the lines to copy that belong in a summary. */
  public List<PageSection.Command> summaryCommands() {
    return body.stream()
        .filter(PageSection.Command.class::isInstance)
        .map(PageSection.Command.class::cast)
        .filter(command -> command.inSummary() && !command.isEmpty())
        .toList();
  }

  public ReportPage withBody(List<PageSection> sections) {
    return new ReportPage(title, question, setup, status, warnings, verdict, headline, sections);
  }
}
