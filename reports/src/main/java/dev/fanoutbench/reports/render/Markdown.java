package dev.fanoutbench.reports.render;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.reports.result.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** {@code summary.md}, short enough for a comment on a pull request. */
final class Markdown {
  private static final int MAX_WARNINGS = 20;

  private Markdown() {}

  static String summary(Findings findings, Tables tables) {
    Result result = findings.result();
    List<String> blocks = new ArrayList<>();
    blocks.add("## " + text(result.name()));
    blocks.add(text(result.question() + " " + result.setup()).strip());
    List<String> warnings = findings.warnings();
    warnings.stream().limit(MAX_WARNINGS).forEach(each -> blocks.add("> " + text(each)));
    if (warnings.size() > MAX_WARNINGS) {
      blocks.add("> The report has " + (warnings.size() - MAX_WARNINGS) + " more warnings.");
    }
    blocks.add(text(String.join(" ", findings.sentences())));
    tables.headline().forEach(table -> blocks.add(table(table)));
    return String.join("\n\n", blocks) + "\n";
  }

  static String table(Table table) {
    List<String> lines =
        new ArrayList<>(List.of("**" + table.title() + "**", "", row(table.header())));
    lines.add(
        IntStream.range(0, table.header().size())
            .mapToObj(column -> table.isText(column) ? "---" : "--:")
            .collect(joining(" | ", "| ", " |")));
    table.rows().forEach(cells -> lines.add(row(cells)));
    return String.join("\n", lines);
  }

  private static String row(List<String> cells) {
    return cells.stream().map(Markdown::text).collect(joining(" | ", "| ", " |"));
  }

  private static String text(String raw) {
    return PlainText.printable(raw).replaceAll("[\\\\`*_\\[\\]<>|#~&$@]", "\\\\$0");
  }
}
