package dev.fanoutbench.workers.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Statements and transactions. */
public final class Sql {
  /** What is done on a connection. */
  public interface Work<E extends Exception> {
    void run(Connection connection) throws E, SQLException;
  }

  /** What is done with each row. */
  public interface Rows {
    void accept(ResultSet row) throws SQLException;
  }

  private Sql() {}

  /** Commits, unless the work throws. */
  public static <E extends Exception> void transaction(DataSource database, Work<E> work)
      throws E, SQLException {
    try (Connection connection = database.getConnection()) {
      connection.setAutoCommit(false);
      try {
        work.run(connection);
        connection.commit();
      } catch (Exception | Error failure) {
        try {
          connection.rollback();
        } catch (SQLException too) {
          failure.addSuppressed(too);
        }
        throw failure;
      }
    }
  }

  public static void update(Connection connection, String sql, Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      statement.executeUpdate();
    }
  }

  /** Reads {@code limit} rows at most, or all for 0. */
  public static void query(DataSource database, int limit, Rows each, String sql, Object... values)
      throws SQLException {
    transaction(
        database,
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            statement.setMaxRows(limit);
            try (ResultSet rows = statement.executeQuery()) {
              while (rows.next()) {
                each.accept(rows);
              }
            }
          }
        });
  }

  /** Where the table has been made by a migration, the account need not be allowed to make one. */
  public static void ensureTable(DataSource database, String table, String columns)
      throws SQLException {
    try {
      transaction(
          database,
          connection ->
              update(connection, "CREATE TABLE IF NOT EXISTS " + table + " (" + columns + ")"));
    } catch (SQLException refused) {
      try {
        query(database, 1, row -> {}, "SELECT 1 FROM " + table);
      } catch (SQLException missing) {
        refused.addSuppressed(missing);
        throw refused;
      }
    }
  }

  private static void bind(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
  }
}
