package dev.fanoutbench.workers.api;

import dev.fanoutbench.workers.database.OutboxTable;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * The table {@code job_outbox}, in which a job is saved by the same transaction as the change that
 * it tells of. A {@link Relay} takes it on to Redis. Thread-safe.
 */
public final class Outbox {
  private final OutboxTable table;
  private final String queue;

  private Outbox(OutboxTable table, String queue) {
    this.table = table;
    this.queue = queue;
  }

  /** Makes the table if it is missing. Several queues can share it. */
  public static Outbox open(DataSource database, JobQueue queue) throws SQLException {
    return new Outbox(OutboxTable.open(database, queue.name()), queue.name());
  }

  /**
   * The job is sent if, and only if, the transaction commits. On PostgreSQL it does not after any
   * SQLException, although {@code commit} returns.
   */
  public void add(Connection transaction, NewJob job) throws SQLException {
    table.add(transaction, job.key(), job.entity(), job.data());
  }

  String queueName() {
    return queue;
  }

  OutboxTable table() {
    return table;
  }
}
