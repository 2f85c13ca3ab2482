package dev.fanoutbench.workers.sqlite;

import dev.fanoutbench.workers.database.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** The worker command's tables: a row for each effect, and for each attempt at a poison job. */
public record EffectLog(DataSource database) {
  /** Receives effects. {@code atNanos} is a {@link System#nanoTime}, shared within a machine. */
  public interface Reader {
    void effect(String key, long atNanos);
  }

  public static EffectLog open(DataSource database) throws SQLException {
    Sql.ensureTable(
        database,
        "effects",
        "n INTEGER PRIMARY KEY, job_group TEXT, job_key TEXT, fields TEXT, deliveries INTEGER, at_nanos INTEGER");
    Sql.ensureTable(database, "poisonings", "job_key TEXT");
    return new EffectLog(database);
  }

  public void add(Connection transaction, String group, String key, String fields, int deliveries)
      throws SQLException {
    Sql.update(
        transaction,
        "INSERT INTO effects (job_group, job_key, fields, deliveries, at_nanos) VALUES (?, ?, ?, ?, ?)",
        group,
        key,
        fields,
        deliveries,
        System.nanoTime());
  }

  public void addPoisonAttempt(String key) throws SQLException {
    Sql.transaction(
        database, connection -> Sql.update(connection, "INSERT INTO poisonings VALUES (?)", key));
  }

  /** Reads the effects in commit order. */
  public void readEffects(Reader reader) throws SQLException {
    Sql.query(
        database,
        0,
        row -> reader.effect(row.getString(1), row.getLong(2)),
        "SELECT job_key, at_nanos FROM effects ORDER BY n");
  }

  public void readPoisonAttempts(Consumer<String> key) throws SQLException {
    Sql.query(database, 0, row -> key.accept(row.getString(1)), "SELECT job_key FROM poisonings");
  }

  /** Returns a counter that rises with every row written. */
  public long progress() throws SQLException {
    AtomicLong rows = new AtomicLong();
    Sql.query(
        database,
        0,
        row -> rows.addAndGet(row.getLong(1)),
        "SELECT max(n) FROM effects UNION ALL SELECT count(*) FROM poisonings");
    return rows.get();
  }
}
