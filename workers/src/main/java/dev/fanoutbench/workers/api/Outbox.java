package dev.fanoutbench.workers.api;

import dev.fanoutbench.workers.database.OutboxTable;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * A transactional outbox: the table {@code job_outbox}, in which a job is saved in the same
 * transaction as the change that it announces. A {@link Relay} forwards the jobs to Redis.
 * Thread-safe.
 */
public final class Outbox {
  private final OutboxTable table;
  private final String queue;

  private Outbox(OutboxTable table, String queue) {
    this.table = table;
    this.queue = queue;
  }

  /** Opens a queue's outbox, and creates the table if it is missing. Queues can share the table. */
  public static Outbox open(DataSource database, JobQueue queue) throws SQLException {
    return new Outbox(OutboxTable.open(database, queue.name()), queue.name());
  }

  /**
   * Adds a job, which is sent if and only if the transaction commits. On PostgreSQL a transaction
   * does not commit after any SQLException, even though {@code commit} returns normally.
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
