package dev.fanoutbench.reports.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.reports.view.ReportPage;
import dev.fanoutbench.reports.view.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Renders {@code summary.md}, short enough for a comment on a pull request. */
final class MarkdownRenderer {
  /** GitHub limits a comment to 65,536 characters. */
  private static final int MAX_BYTES = 60_000;

  private static final int MAX_WARNINGS = 20;
  private static final int MAX_ROWS = 40;
  private static final int MAX_PARAGRAPH = 1_000;

  private MarkdownRenderer() {}

  static String of(ReportPage page) {
    List<String> blocks = new ArrayList<>();
    blocks.add("## " + escapeParagraph(page.title()));
    blocks.add(escapeParagraph((page.question() + " " + page.setup()).strip()));
    Phrases.limit(page.warnings(), MAX_WARNINGS, "report.html")
        .forEach(each -> blocks.add("> " + escapeParagraph(each)));
    page.verdict().forEach(paragraph -> blocks.add(escapeParagraph(paragraph)));
    page.headline().forEach(table -> blocks.add(table(table.limitRows(MAX_ROWS))));
    for (PageSection.Command command : page.summaryCommands()) {
      blocks.add("**" + escapeParagraph(command.title()) + "**");
      blocks.add(command.line().indent(4).stripTrailing());
    }
    int bytes = 0;
    for (int i = 0; i < blocks.size(); i++) {
      bytes += blocks.get(i).getBytes(UTF_8).length + 2;
      if (bytes > MAX_BYTES) {
        return String.join("\n\n", blocks.subList(0, i)) + "\n\nThe rest is in report.html.\n";
      }
    }
    return String.join("\n\n", blocks) + "\n";
  }

  private static String table(Table table) {
    List<String> lines =
        new ArrayList<>(
            List.of("**" + escapeParagraph(table.title()) + "**", "", row(table.header())));
    lines.add(
        IntStream.range(0, table.header().size())
            .mapToObj(column -> table.isText(column) ? "---" : "--:")
            .collect(joining(" | ", "| ", " |")));
    table.rows().forEach(cells -> lines.add(row(cells)));
    return String.join("\n", lines)
        + (table.note().isEmpty() ? "" : "\n\n" + escapeParagraph(table.note()));
  }

  private static String row(List<String> cells) {
    return cells.stream().map(MarkdownRenderer::escapeInline).collect(joining(" | ", "| ", " |"));
  }

  /** Escapes a paragraph, which must not begin like a list or a code block. */
  private static String escapeParagraph(String raw) {
    return escapeInline(raw).strip().replaceFirst("^(\\d*)([-+.)])(?=[ -]|$)", "$1\\\\$2");
  }

  /** Escapes Markdown syntax, including the colon or dot that would turn a bare URL into a link. */
  private static String escapeInline(String raw) {
    return Phrases.truncate(Phrases.printable(raw), MAX_PARAGRAPH)
        .replaceAll("[\\\\`*_\\[\\]<>|#~&$@]|:(?=//)|(?<=www)\\.", "\\\\$0");
  }
}
