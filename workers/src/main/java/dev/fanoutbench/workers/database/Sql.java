package dev.fanoutbench.workers.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** JDBC helpers for statements and transactions. */
public final class Sql {
  /** An action on a connection. */
  public interface Work<E extends Exception> {
    void run(Connection connection) throws E, SQLException;
  }

  /** A callback for each row of a result. */
  public interface RowHandler {
    void accept(ResultSet row) throws SQLException;
  }

  /** A function of a connection. */
  interface Query<T> {
    T run(Connection connection) throws SQLException;
  }

  /** Without a fetch size, the PostgreSQL and MariaDB drivers hold a whole result in memory. */
  private static final int FETCH_ROWS = 1000;

  private Sql() {}

  /** Runs the work in a transaction, and commits unless the work throws. */
  public static <E extends Exception> void transaction(DataSource database, Work<E> work)
      throws E, SQLException {
    try (Connection connection = database.getConnection()) {
      connection.setAutoCommit(false);
      try {
        work.run(connection);
        end(connection, Connection::commit);
      } catch (Exception | Error failure) {
        try {
          rollBack(connection);
        } catch (SQLException alsoFailed) {
          failure.addSuppressed(alsoFailed);
        }
        throw failure;
      }
    }
  }

  /** Runs a query in a transaction of its own. */
  static <T> T result(DataSource database, Query<T> query) throws SQLException {
    List<T> result = new ArrayList<>();
    transaction(database, connection -> result.add(query.run(connection)));
    return result.get(0);
  }

  public static void rollBack(Connection connection) throws SQLException {
    end(connection, Connection::rollback);
  }

  /**
   * Commits or rolls back. If SQL has ended the transaction already, SQLite's driver throws and
   * does not begin the next one, so that every later statement would commit by itself.
   */
  private static void end(Connection connection, Work<SQLException> ending) throws SQLException {
    try {
      ending.run(connection);
    } catch (SQLException failure) {
      if (!String.valueOf(failure.getMessage()).contains("- no transaction is active")) {
        throw failure;
      }
      execute(connection, "BEGIN");
    }
  }

  public static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  public static void update(Connection connection, String sql, Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      statement.executeUpdate();
    }
  }

  /** Runs a query in its own transaction. Reads at most {@code limit} rows, or all if it is 0. */
  public static void query(
      DataSource database, int limit, RowHandler each, String sql, Object... values)
      throws SQLException {
    transaction(database, connection -> select(connection, limit, each, sql, values));
  }

  /** Returns the first column of a short result. */
  static List<String> texts(Connection connection, String sql, Object... values)
      throws SQLException {
    List<String> texts = new ArrayList<>();
    select(connection, 0, row -> texts.add(row.getString(1)), sql, values);
    return texts;
  }

  private static void select(
      Connection connection, int limit, RowHandler each, String sql, Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      statement.setMaxRows(limit);
      statement.setFetchSize(limit == 0 ? FETCH_ROWS : Math.min(limit, FETCH_ROWS));
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          each.accept(rows);
        }
      }
    }
  }

  /**
   * Creates a table if it is missing, and rejects one whose engine cannot roll back. If the table
   * exists, the account does not need the privilege to create it.
   */
  public static void ensureTable(DataSource database, String table, String columns)
      throws SQLException {
    boolean mysql = SqlDialect.of(database) == SqlDialect.MYSQL;
    String create = "CREATE TABLE IF NOT EXISTS " + table + " (" + columns + ")";
    try {
      transaction(
          database,
          connection ->
              update(connection, create + (mysql ? " ENGINE=InnoDB CHARACTER SET utf8mb4" : "")));
    } catch (SQLException refused) {
      try {
        query(database, 1, row -> {}, "SELECT 1 FROM " + table + " WHERE 1 = 0");
      } catch (SQLException missing) {
        refused.addSuppressed(missing);
        throw refused;
      }
    }
    if (mysql) {
      query(
          database,
          1,
          row -> {
            throw new SQLException(
                "the table %s is stored by %s, which cannot roll back; run ALTER TABLE %s ENGINE=InnoDB"
                    .formatted(table, row.getString(1), table));
          },
          "SELECT t.engine FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine"
              + " WHERE t.table_schema = DATABASE() AND t.table_name = ? AND e.transactions = 'NO'",
          table);
    }
  }

  private static void bind(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
  }
}
