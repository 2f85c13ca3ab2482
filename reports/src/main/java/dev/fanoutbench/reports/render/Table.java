package dev.fanoutbench.reports.render;

import java.util.List;

/** Cells of text under a header. The first {@code textColumns} hold words, and the rest numbers. */
public record Table(String title, int textColumns, List<String> header, List<List<String>> rows) {
  public boolean isText(int column) {
    return column < textColumns;
  }
}
