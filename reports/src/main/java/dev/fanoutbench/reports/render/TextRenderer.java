package dev.fanoutbench.reports.render;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.reports.view.ClientTimeline;
import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.reports.view.ReportPage;
import dev.fanoutbench.reports.view.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Renders a page or a client timeline for a terminal. */
final class TextRenderer {
  private static final int WIDTH = 100;

  private TextRenderer() {}

  static String of(ReportPage page) {
    List<String> blocks = new ArrayList<>();
    String question = page.question().isEmpty() ? "" : ": " + page.question();
    blocks.add(paragraph(page.title() + question) + paragraph(page.setup()));
    page.headline().forEach(table -> blocks.add(table(table)));
    blocks.add(page.warnings().stream().map(each -> paragraph("! " + each)).collect(joining()));
    blocks.add(page.verdict().stream().map(TextRenderer::paragraph).collect(joining()));
    for (PageSection.Command command : page.summaryCommands()) {
      Stream<String> lines = command.line().lines().map(Phrases::printable);
      blocks.add(paragraph(command.title()) + lines.collect(joining("\n")).indent(2));
    }
    return blocks.stream().filter(block -> !block.isEmpty()).collect(joining("\n"));
  }

  /** Renders a line for each event, with its details indented under its text. */
  static String of(ClientTimeline timeline) {
    int timeWidth =
        timeline.events().stream().mapToInt(each -> each.time().length()).max().orElse(1);
    StringBuilder text = new StringBuilder(paragraph(timeline.summary()));
    for (ClientTimeline.Event event : timeline.events()) {
      String label = String.format("  %" + timeWidth + "s  %-11s ", event.time(), event.kind());
      String lines =
          Stream.concat(Stream.of(event.text()), event.details().stream())
              .map(line -> wrapped(line, WIDTH - label.length()))
              .collect(joining());
      text.append(label).append(lines.indent(label.length()).stripLeading());
    }
    return text.toString();
  }

  private static String table(Table table) {
    List<List<String>> lines =
        Stream.concat(Stream.of(table.header()), table.rows().stream()).toList();
    int[] widths = new int[table.header().size()];
    Arrays.setAll(
        widths,
        column -> lines.stream().mapToInt(line -> line.get(column).length()).max().orElseThrow());
    StringBuilder text = new StringBuilder(paragraph(table.title()));
    for (List<String> line : lines) {
      StringBuilder row = new StringBuilder();
      for (int i = 0; i < line.size(); i++) {
        String cell = Phrases.printable(line.get(i));
        String padding = " ".repeat(widths[i] - cell.length());
        row.append("  ").append(table.isText(i) ? cell + padding : padding + cell);
      }
      text.append(row.toString().stripTrailing()).append('\n');
    }
    return text + paragraph(table.note());
  }

  static String paragraph(String text) {
    return wrapped(text, WIDTH);
  }

  private static String wrapped(String text, int width) {
    return Phrases.printable(text).replaceAll("(.{1," + width + "})(?: +|$)", "$1\n");
  }
}
