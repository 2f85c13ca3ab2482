package dev.fanoutbench.reports.view;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Cells of text under a header. The first {@code textColumns} hold words, and the rest numbers.
 *
 * @param note how to read it; may be empty
 * @param links none, unless a column's cells lead to other parts of the page
 */
public record Table(
    String title,
    String note,
    int textColumns,
    List<String> header,
    List<List<String>> rows,
    @Nullable Links links)
    implements PageSection {
  /** Where the cell of one column leads, for each row. */
  public record Links(int column, List<String> targets) {}

  /** A header, and how each row fills the cell under it. */
  public record Column<T>(String header, Function<T, String> cell) {}

  public Table(
      String title, String note, int textColumns, List<String> header, List<List<String>> rows) {
    this(title, note, textColumns, header, rows, null);
  }

  public static <T> Table of(String title, int textColumns, List<Column<T>> columns, List<T> rows) {
    return new Table(
        title,
        "",
        textColumns,
        columns.stream().map(Column::header).toList(),
        rows.stream()
            .map(row -> columns.stream().map(column -> column.cell.apply(row)).toList())
            .toList());
  }

  public static Table ofFacts(String title, Map<String, String> facts) {
    return new Table(
        title,
        "",
        2,
        List.of("what", "which"),
        facts.entrySet().stream().map(fact -> List.of(fact.getKey(), fact.getValue())).toList());
  }

  public Table noted(String text) {
    return new Table(title, text, textColumns, header, rows, links);
  }

  public Table linked(int column, List<String> targets) {
    return new Table(title, note, textColumns, header, rows, new Links(column, targets));
  }

  /** Where a cell leads; empty if nowhere. */
  public String link(int row, int column) {
    return links != null && links.column == column ? links.targets.get(row) : "";
  }

  /** With so many rows at most, and a note if that leaves some out. */
  public Table cut(int most) {
    if (rows.size() <= most) {
      return this;
    }
    String rest = " Left out here: " + Phrases.counted(rows.size() - most, "more row") + ".";
    return new Table(
        title, (note + rest).strip(), textColumns, header, rows.subList(0, most), links);
  }

  public boolean isText(int column) {
    return column < textColumns;
  }

  @Override
  public boolean isEmpty() {
    return rows.isEmpty();
  }
}
