package dev.fanoutbench.workers.database;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The families of databases whose SQL differs. */
public enum SqlDialect {
  SQLITE,
  POSTGRESQL,
  /** MySQL or MariaDB. */
  MYSQL,
  OTHER;

  public static SqlDialect of(Connection connection) throws SQLException {
    return switch (connection.getMetaData().getDatabaseProductName()) {
      case "SQLite" -> SQLITE;
      case "PostgreSQL" -> POSTGRESQL;
      case "MySQL", "MariaDB" -> MYSQL;
      default -> OTHER;
    };
  }

  static SqlDialect of(DataSource database) throws SQLException {
    try (Connection connection = database.getConnection()) {
      return of(connection);
    }
  }
}
