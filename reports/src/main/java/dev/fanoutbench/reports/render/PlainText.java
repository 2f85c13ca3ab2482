package dev.fanoutbench.reports.render;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.reports.result.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Tables and paragraphs for a terminal. */
final class PlainText {
  private static final int WIDTH = 100;

  private PlainText() {}

  static String report(Findings findings, Tables tables) {
    Result result = findings.result();
    List<String> blocks = new ArrayList<>();
    String question = result.question().isEmpty() ? "" : ": " + result.question();
    blocks.add(paragraph(result.name() + question) + paragraph(result.setup()));
    tables.headline().forEach(table -> blocks.add(table(table)));
    blocks.add(findings.warnings().stream().map(each -> paragraph("! " + each)).collect(joining()));
    blocks.add(paragraph(String.join(" ", findings.sentences())));
    return blocks.stream().filter(block -> !block.isEmpty()).collect(joining("\n"));
  }

  static String table(Table table) {
    List<List<String>> lines =
        Stream.concat(Stream.of(table.header()), table.rows().stream()).toList();
    StringBuilder text = new StringBuilder(table.title()).append('\n');
    for (List<String> line : lines) {
      StringBuilder row = new StringBuilder();
      for (int i = 0; i < line.size(); i++) {
        int column = i;
        int width = lines.stream().mapToInt(each -> each.get(column).length()).max().orElseThrow();
        String cell = printable(line.get(i));
        String padding = " ".repeat(width - cell.length());
        row.append("  ").append(table.isText(i) ? cell + padding : padding + cell);
      }
      text.append(row.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }

  /** Users' text, without the control characters that would move a cursor or break a line. */
  static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\x{FFFE}\\x{FFFF}]", " ");
  }

  static String paragraph(String text) {
    return printable(text).replaceAll("(.{1," + WIDTH + "})(?: +|$)", "$1\n");
  }
}
