package dev.fanoutbench.reports.render;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.reports.files.ResultFolder;
import java.io.IOException;
import java.util.List;

/** Tables that stand alone, with a note under them. */
public record Summary(List<Table> tables, String note) {
  /** Writes them into the folder as {@code summary.md}, and returns them for a terminal. */
  public String render(ResultFolder folder) throws IOException {
    folder.write(
        "summary.md",
        tables.stream().map(Markdown::table).collect(joining("\n\n", "", "\n\n" + note + "\n")));
    return tables.stream()
        .map(PlainText::table)
        .collect(
            joining(
                "\n", "", "\n" + PlainText.paragraph(note) + "\nResults: " + folder.path() + "\n"));
  }
}
