package dev.fanoutbench.workers.api;

import dev.fanoutbench.workers.database.DoneJobsTable;
import dev.fanoutbench.workers.database.GuardedConnection;
import dev.fanoutbench.workers.database.Sql;
import dev.fanoutbench.workers.database.SqlDialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import javax.sql.DataSource;

/**
 * One attempt to run an effect in a transaction. It returns normally only if the whole effect is
 * committed or the job was already done. Its exception shows whether the job or the database is at
 * fault.
 */
final class EffectAttempt {
  private static final String SAVEPOINT = "SAVEPOINT fanout_effect";
  private static final String TRANSACTION_ENDED =
      "the transaction was rolled back or ended inside the effect; let its SQLException through, or recover with a savepoint";
  private static final int VALIDATION_SECONDS = 5;

  /** After this many lost connections in a row to a live database, the job is at fault. */
  private static final int MAX_LOST_CONNECTIONS = 3;

  /** The database failed before the effect began. */
  static final class NotBegunException extends SQLRecoverableException {
    NotBegunException(Exception cause) {
      super(cause.getMessage(), cause);
    }
  }

  /** A condition that is tested on the effect's connection. */
  private interface Check {
    boolean passes() throws SQLException;
  }

  private final DataSource database;
  private final Effects.Effect effect;
  private final Job job;
  private boolean begun;
  private boolean connectionLost;

  EffectAttempt(DataSource database, Effects.Effect effect, Job job) {
    this.database = database;
    this.effect = effect;
    this.job = job;
  }

  void atLeastOnce() throws Exception {
    run(this::applyUnrecorded);
  }

  void once(DoneJobsTable done) throws Exception {
    run(
        connection -> {
          var claim = DoneJobsTable.Claim.of(job.queue(), job.group(), job.keyBytes());
          DoneJobsTable.Status status = done.claim(connection, claim);
          if (status == DoneJobsTable.Status.NEW) {
            applyRecorded(connection, done, claim);
          } else {
            begin();
            skip(status);
          }
        });
  }

  private void run(Sql.Work<Exception> work) throws Exception {
    job.delivery().waiting();
    try {
      Sql.transaction(database, work);
    } catch (Exception failure) {
      if (!begun && failure instanceof SQLException) {
        job.resetLostConnections();
        throw new NotBegunException(failure);
      }
      throw connectionLost ? classifyLostConnection(failure) : failure;
    }
  }

  private void begin() {
    begun = true;
    job.delivery().working();
  }

  private void skip(DoneJobsTable.Status status) throws SQLException {
    if (status == DoneJobsTable.Status.UNKNOWN) {
      throw new SQLException(
          "done_jobs has an old row that may be this job's, with a key that the database cut short or changed; delete that row to have the job done");
    }
    if (status == DoneJobsTable.Status.DONE_IN_SOME_QUEUE && job.hasOwnKey()) {
      job.report(
          Problem.Kind.SKIPPED,
          "done_jobs has the key "
              + job.key()
              + " in an old row that names no queue; Effects.migrate gives it one");
    }
  }

  private void applyUnrecorded(Connection connection) throws Exception {
    SqlDialect dialect = SqlDialect.of(connection);
    // After an error PostgreSQL refuses every statement, which reveals it. MySQL and SQLite may
    // roll back and continue, which only the missing savepoint reveals.
    boolean usesSavepoint = dialect == SqlDialect.MYSQL || dialect == SqlDialect.SQLITE;
    if (usesSavepoint) {
      Sql.execute(connection, SAVEPOINT);
    }
    apply(
        connection,
        () -> {
          if (dialect != SqlDialect.OTHER) {
            Sql.execute(connection, usesSavepoint ? "RELEASE " + SAVEPOINT : "SELECT 1");
          }
          return true;
        });
  }

  private void applyRecorded(Connection connection, DoneJobsTable done, DoneJobsTable.Claim claim)
      throws Exception {
    boolean usesSavepoint = SqlDialect.of(connection) != SqlDialect.OTHER;
    if (usesSavepoint) {
      Sql.execute(connection, SAVEPOINT);
    }
    try {
      apply(connection, () -> done.hasClaim(connection, claim));
    } catch (Exception | Error failure) {
      if (usesSavepoint && !connectionLost && !rollsBackToSavepoint(connection)) {
        releaseIfCommitted(connection, done, claim, failure);
      }
      throw failure;
    }
  }

  private void apply(Connection connection, Check intact) throws Exception {
    GuardedConnection guarded = new GuardedConnection(connection);
    begin();
    try {
      effect.apply(guarded.proxy(), job);
      require(() -> !guarded.rolledBack() && intact.passes());
    } catch (Exception failure) {
      connectionLost = !connection.isValid(VALIDATION_SECONDS);
      throw failure;
    }
  }

  /** Throws unless the transaction is intact. Drivers commit a rolled-back one without error. */
  private static void require(Check intact) throws SQLException {
    boolean passes;
    try {
      passes = intact.passes();
    } catch (SQLException failure) {
      throw new SQLException(TRANSACTION_ENDED, failure);
    }
    if (!passes) {
      throw new SQLException(TRANSACTION_ENDED);
    }
  }

  private static boolean rollsBackToSavepoint(Connection connection) {
    try {
      Sql.execute(connection, "ROLLBACK TO " + SAVEPOINT);
      return true;
    } catch (SQLException transactionEnded) {
      return false;
    }
  }

  /** Deletes a key that was committed early, as by DDL on MariaDB, or the retry would skip it. */
  private static void releaseIfCommitted(
      Connection connection, DoneJobsTable done, DoneJobsTable.Claim claim, Throwable failure) {
    try {
      Sql.rollBack(connection);
      if (done.hasClaim(connection, claim)) {
        done.release(connection, claim);
        connection.commit();
      }
    } catch (SQLException alsoFailed) {
      failure.addSuppressed(alsoFailed);
    }
  }

  /** Blames the job or the database. An oversized or crashing statement looks like an outage. */
  private Exception classifyLostConnection(Exception failure) {
    job.delivery().waiting();
    if (!isDatabaseReachable()) {
      job.resetLostConnections();
    } else if (job.countLostConnection() >= MAX_LOST_CONNECTIONS) {
      return new SQLException("the effect keeps breaking its connection: " + failure);
    }
    return new SQLRecoverableException("the connection was lost: " + failure, failure);
  }

  private boolean isDatabaseReachable() {
    try {
      Sql.query(database, 1, row -> {}, "SELECT 1");
      return true;
    } catch (SQLException down) {
      return false;
    }
  }
}
