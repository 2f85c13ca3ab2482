package dev.fanoutbench.reports.page;

import dev.fanoutbench.reports.result.Status;
import java.util.List;

/**
 * One report. All its text is plain, and each renderer escapes it.
 *
 * @param warnings whatever casts doubt on the numbers; they stand before the verdict
 * @param verdict in short paragraphs
 * @param headline the tables for a terminal or a comment
 * @param body all that a browser shows under the verdict
 */
public record Page(
    String title,
    String question,
    String setup,
    Status status,
    List<String> warnings,
    List<String> verdict,
    List<Table> headline,
    List<Block> body) {
  public Page withBody(List<Block> blocks) {
    return new Page(title, question, setup, status, warnings, verdict, headline, blocks);
  }
}
