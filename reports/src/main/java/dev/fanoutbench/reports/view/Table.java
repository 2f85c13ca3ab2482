package dev.fanoutbench.reports.view;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table. The first {@code textColumns} columns hold text, and the rest hold numbers.
 *
 * @param note how to read the table; may be empty
 * @param links null unless one column's cells link to other parts of the page
 */
public record Table(
    String title,
    String note,
    int textColumns,
    List<String> header,
    List<List<String>> rows,
    @Nullable Links links)
    implements PageSection {
  /** The link target of each row's cell in one column. */
  public record Links(int column, List<String> targets) {}

  /** A column's header, and the function that makes its cell from a row. */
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

  public static Table ofKeyValues(String title, Map<String, String> facts) {
    return new Table(
        title,
        "",
        2,
        List.of("what", "which"),
        facts.entrySet().stream().map(fact -> List.of(fact.getKey(), fact.getValue())).toList());
  }

  public Table withNote(String text) {
    return new Table(title, text, textColumns, header, rows, links);
  }

  /** Returns this table without the columns that have these headers. */
  public Table withoutColumns(List<String> headers) {
    List<Integer> kept =
        IntStream.range(0, header.size())
            .filter(i -> isText(i) || !headers.contains(header.get(i)))
            .boxed()
            .toList();
    return new Table(
        title,
        note,
        textColumns,
        kept.stream().map(header::get).toList(),
        rows.stream().map(row -> kept.stream().map(row::get).toList()).toList(),
        links);
  }

  public Table withLinks(int column, List<String> targets) {
    return new Table(title, note, textColumns, header, rows, new Links(column, targets));
  }

  /** Returns a cell's link target, or an empty string if it has none. */
  public String link(int row, int column) {
    return links != null && links.column == column ? links.targets.get(row) : "";
  }

  /** Returns this table with at most {@code max} rows, and a note if rows were dropped. */
  public Table limitRows(int max) {
    if (rows.size() <= max) {
      return this;
    }
    String rest = " Left out here: " + Phrases.pluralize(rows.size() - max, "more row") + ".";
    return new Table(
        title, (note + rest).strip(), textColumns, header, rows.subList(0, max), links);
  }

  public boolean isText(int column) {
    return column < textColumns;
  }

  @Override
  public boolean isEmpty() {
    return rows.isEmpty();
  }
}
