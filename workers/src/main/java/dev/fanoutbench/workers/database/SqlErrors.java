package dev.fanoutbench.workers.database;

import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientConnectionException;
import java.util.Set;

/** Classifies the errors of PostgreSQL, MariaDB, MySQL, SQLite and connection pools. */
public final class SqlErrors {
  /** The SQLSTATEs, or their prefixes, that indicate an outage. */
  private static final Set<String> OUTAGE_STATES =
      Set.of(
          "08", // no connection
          "28", // the login is refused
          "25006", // read-only
          "53100", // the disk is full
          "53300", // too many connections
          "57P"); // shutting down, crashed or starting

  /** MariaDB and MySQL outages, by SQLSTATE and error code, as the state alone is too general. */
  private static final Set<String> MYSQL_OUTAGES =
      Set.of(
          "HY000 1021", // the disk is full
          "HY000 1129", // the host is blocked
          "42000 1203", // the user has too many connections
          "42000 1226", // the user has reached a limit
          "HY000 1836", // read-only
          "70100 1927"); // the connection was killed

  private static final String MYSQL_PREVENTED_BY_OPTION = "HY000 1290";
  private static final String MYSQL_PACKET_TOO_LARGE = "08S01 1153";
  private static final String POSTGRESQL_BAD_MESSAGE = "08P01";
  private static final String MYSQL_UNKNOWN_CHARACTER = "HY000 1366";
  private static final int SQLITE_CONSTRAINT = 19;

  /** BUSY, READONLY, IOERR, FULL and CANTOPEN. */
  private static final Set<Integer> SQLITE_OUTAGES = Set.of(5, 8, 10, 13, 14);

  private SqlErrors() {}

  /** Whether the database would fail any job in this way. The cause chain is not searched. */
  public static boolean isOutage(SQLException failure) {
    if (isFromSqlite(failure)) {
      return SQLITE_OUTAGES.contains(failure.getErrorCode());
    }
    String state = state(failure);
    String code = state + " " + failure.getErrorCode();
    if (code.equals(MYSQL_PACKET_TOO_LARGE) || isBadStatement(failure)) {
      return false;
    }
    if (code.equals(MYSQL_PREVENTED_BY_OPTION)) {
      return String.valueOf(failure.getMessage()).contains("read-only");
    }
    // MariaDB's driver gives these types to errors that it has no type for, such as a trigger's
    // SIGNAL. A pool's timeout has no SQLSTATE, or has the last failure to connect as its cause.
    boolean connectionType =
        failure instanceof SQLTransientConnectionException
            || failure instanceof SQLNonTransientConnectionException
            || failure instanceof SQLRecoverableException;
    return OUTAGE_STATES.stream().anyMatch(state::startsWith)
        || MYSQL_OUTAGES.contains(code)
        || (connectionType && (state.isEmpty() || failure.getCause() instanceof SQLException));
  }

  /** Whether an INSERT broke a constraint, such as a primary key. */
  static boolean isDuplicate(SQLException failure) {
    return isFromSqlite(failure)
        ? failure.getErrorCode() == SQLITE_CONSTRAINT
        : state(failure).startsWith("23");
  }

  /** Whether a value was too long for its column or index, or had an unsupported character. */
  static boolean isUnfitValue(SQLException failure) {
    String state = state(failure);
    return state.startsWith("22")
        || state.equals("54000")
        || MYSQL_UNKNOWN_CHARACTER.equals(state + " " + failure.getErrorCode());
  }

  /** Whether PostgreSQL rejected a statement. PgBouncer uses this state, as FATAL, in outages. */
  private static boolean isBadStatement(SQLException failure) {
    return state(failure).equals(POSTGRESQL_BAD_MESSAGE)
        && !String.valueOf(failure.getMessage()).startsWith("FATAL");
  }

  private static String state(SQLException failure) {
    return requireNonNullElse(failure.getSQLState(), "");
  }

  /** Checks by class name, because the SQLite driver is an optional dependency. */
  private static boolean isFromSqlite(SQLException failure) {
    return failure.getClass().getName().startsWith("org.sqlite.");
  }
}
