package dev.fanoutbench.workers.api;

import dev.fanoutbench.workers.database.DoneJobsTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Creates handlers whose effect is a transaction in your database. Use a pooling DataSource. */
public final class Effects {
  /**
   * The statements of one job, which are committed together when it returns. On its connection,
   * {@code commit}, {@code setAutoCommit} and {@code close} do nothing. The job fails if the
   * transaction is rolled back, whether by the effect or by the database after an error that the
   * effect has caught. Use a savepoint to recover from an error.
   */
  @FunctionalInterface
  public interface Effect {
    void apply(Connection transaction, Job job) throws Exception;
  }

  private Effects() {}

  /** Returns a handler that commits the effect on every delivery, so twice after some crashes. */
  public static Handler atLeastOnce(DataSource database, Effect effect) {
    return job -> new EffectAttempt(database, effect, job).atLeastOnce();
  }

  /**
   * Returns a handler that commits the effect once per queue and group, however often the job is
   * delivered. It inserts the job's key into the table {@code done_jobs} in the same transaction.
   * The table is created if it is missing.
   */
  public static Handler once(DataSource database, Effect effect) throws SQLException {
    DoneJobsTable done = DoneJobsTable.open(database);
    return job -> new EffectAttempt(database, effect, job).once(done);
  }

  /**
   * Assigns the keys that version 0.1.0 recorded for a group to the queues that the group has read.
   * Until then such a key counts as done in every queue. Name all those queues in one call, or
   * their finished jobs can run again. The migration only inserts rows, so it may be interrupted,
   * repeated, and run alongside workers or another migration.
   *
   * @return the number of keys that this call assigned
   */
  public static long migrate(DataSource database, String group, JobQueue... queues)
      throws SQLException {
    if (queues.length == 0) {
      throw new IllegalArgumentException("name the queues that the group " + group + " has read");
    }
    return DoneJobsTable.open(database)
        .assignOldRows(group, Stream.of(queues).map(JobQueue::name).distinct().toList());
  }
}
