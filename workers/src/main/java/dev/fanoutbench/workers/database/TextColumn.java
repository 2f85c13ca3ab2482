package dev.fanoutbench.workers.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;

/**
 * The limits of a text column, in a table that the user may have created.
 *
 * @param width the maximum length in characters
 * @param charset the database's name for the character set, in lower case
 */
record TextColumn(SqlDialect dialect, int width, String charset) {
  static TextColumn of(Connection connection, String table, String column) throws SQLException {
    SqlDialect dialect = SqlDialect.of(connection);
    String noRows = " FROM " + table + " WHERE 1 = 0";
    int width;
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT " + column + noRows)) {
      width = rows.getMetaData().getPrecision(1);
    }
    String charset =
        switch (dialect) {
          case POSTGRESQL -> Sql.texts(connection, "SHOW server_encoding").get(0);
          case MYSQL ->
              Sql.texts(connection, "SELECT CHARSET(MAX(" + column + "))" + noRows).get(0);
          case SQLITE, OTHER -> "utf8";
        };
    return new TextColumn(
        dialect,
        dialect == SqlDialect.SQLITE || width <= 0 ? Integer.MAX_VALUE : width,
        charset.toLowerCase(Locale.ROOT));
  }

  /** Whether the column is sure to store the text unchanged. */
  boolean canStore(String text) {
    int highest = highestCodePoint();
    // MySQL's latin1 has other characters in place of the controls from 0x80 to 0x9f.
    boolean latin1 = charset.equals("latin1");
    return text.codePointCount(0, text.length()) <= width
        && text.codePoints()
            .allMatch(
                each -> each > 0 && each <= highest && !(latin1 && each >= 0x80 && each <= 0x9f));
  }

  /** Returns the text as a server in non-strict mode would store it. */
  String lossyForm(Connection connection, String text) throws SQLException {
    String cut = truncate(text, width);
    return dialect != SqlDialect.MYSQL || canStore(cut)
        ? cut
        : Sql.texts(connection, "SELECT CONVERT(? USING " + charset + ")", cut).get(0);
  }

  /** Whether a stored text could be the {@link #lossyForm} of another. */
  boolean mayHaveChanged(String stored) {
    return stored.codePointCount(0, stored.length()) == width
        || (dialect == SqlDialect.MYSQL && !charset.equals("utf8mb4") && stored.contains("?"));
  }

  /** Cuts the text to one character more than the width, so a text that is too long stays so. */
  String shortened(String text) {
    return truncate(text, width + 1L);
  }

  private int highestCodePoint() {
    return switch (charset) {
      case "utf8mb4" -> Character.MAX_CODE_POINT;
      case "utf8", "utf8mb3" -> dialect == SqlDialect.MYSQL ? 0xffff : Character.MAX_CODE_POINT;
      case "latin1" -> 0xff;
      default -> 0x7f;
    };
  }

  private static String truncate(String text, long codePoints) {
    return text.codePointCount(0, text.length()) <= codePoints
        ? text
        : text.substring(0, text.offsetByCodePoints(0, (int) codePoints));
  }
}
