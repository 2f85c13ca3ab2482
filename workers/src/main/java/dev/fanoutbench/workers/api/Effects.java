package dev.fanoutbench.workers.api;

import dev.fanoutbench.workers.database.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** Handlers whose effect is a transaction in your database. Give them a DataSource that pools. */
public final class Effects {
  private static final String COLUMNS =
      "job_group VARCHAR(200) NOT NULL, job_key VARCHAR(400) NOT NULL, done_ms BIGINT NOT NULL, PRIMARY KEY (job_group, job_key)";

  /** The statements of one job. It neither commits nor closes the connection. */
  @FunctionalInterface
  public interface Effect {
    void apply(Connection transaction, Job job) throws Exception;
  }

  private Effects() {}

  /** Commits the effect at each delivery, and so twice after some crashes. */
  public static Handler atLeastOnce(DataSource database, Effect effect) {
    return job -> Sql.transaction(database, connection -> effect.apply(connection, job));
  }

  /**
   * Commits the effect once per group, however often the job comes. The job's key goes into the
   * table {@code done_jobs} in the same transaction; the table is made if it is missing.
   */
  public static Handler once(DataSource database, Effect effect) throws SQLException {
    Sql.ensureTable(database, "done_jobs", COLUMNS);
    return job -> {
      try {
        Sql.transaction(
            database,
            connection -> {
              Sql.update(
                  connection,
                  "INSERT INTO done_jobs (job_group, job_key, done_ms) VALUES (?, ?, ?)",
                  job.group(),
                  job.key(),
                  System.currentTimeMillis());
              effect.apply(connection, job);
            });
      } catch (SQLException failure) {
        // Databases name a duplicate key in different ways, and the effect may break a constraint
        // of its own.
        if (!isDone(database, job)) {
          throw failure;
        }
      }
    };
  }

  private static boolean isDone(DataSource database, Job job) throws SQLException {
    List<String> keys = new ArrayList<>();
    Sql.query(
        database,
        1,
        row -> keys.add(row.getString(1)),
        "SELECT job_key FROM done_jobs WHERE job_group = ? AND job_key = ?",
        job.group(),
        job.key());
    // A collation that ignores case makes another job's key clash, and that job is not this one.
    return keys.contains(job.key());
  }
}
