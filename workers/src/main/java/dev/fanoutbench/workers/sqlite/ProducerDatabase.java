package dev.fanoutbench.workers.sqlite;

import dev.fanoutbench.workers.database.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** The database of a scenario's producer, with its outbox and the changes that jobs announce. */
public record ProducerDatabase(DataSource database) {
  public static ProducerDatabase open(DataSource database) throws SQLException {
    Sql.ensureTable(database, "orders", "job_key TEXT");
    return new ProducerDatabase(database);
  }

  /** Commits an order for each key, and runs {@code alongside} in the same transaction. */
  public void commit(List<String> keys, Sql.Work<SQLException> alongside) throws SQLException {
    Sql.transaction(
        database,
        connection -> {
          for (String key : keys) {
            Sql.update(connection, "INSERT INTO orders VALUES (?)", key);
          }
          alongside.run(connection);
        });
  }

  public void readOrders(Consumer<String> key) throws SQLException {
    Sql.query(database, 0, row -> key.accept(row.getString(1)), "SELECT job_key FROM orders");
  }

  /** Reads the keys of the jobs in the outbox. The outbox table must exist. */
  public void readOutbox(Consumer<String> key) throws SQLException {
    Sql.query(database, 0, row -> key.accept(row.getString(1)), "SELECT job_key FROM job_outbox");
  }
}
