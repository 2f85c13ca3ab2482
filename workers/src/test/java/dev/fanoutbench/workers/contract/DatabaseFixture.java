package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;

import com.zaxxer.hikari.HikariDataSource;
import dev.fanoutbench.workers.api.Effects;
import dev.fanoutbench.workers.api.Handler;
import dev.fanoutbench.workers.api.Job;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.Worker;
import dev.fanoutbench.workers.contract.DatabaseServer.Product;
import dev.fanoutbench.workers.database.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Gives each test its own database with a table of invoices, behind a connection pool. */
@Execution(ExecutionMode.SAME_THREAD) // The servers are shared, and some tests stop them.
abstract class DatabaseFixture extends QueueFixture {
  final String name = "test_" + UUID.randomUUID().toString().substring(0, 8);

  @TempDir Path folder;
  DatabaseEngine engine;
  DatabaseServer server;
  DataSource database;

  void open(DatabaseEngine kind) throws Exception {
    engine = kind;
    if (kind.product != null) {
      server = DatabaseServer.shared(kind.product);
      server.execute("CREATE DATABASE " + name + " " + kind.databaseOptions);
    }
    database = pool(url("root"));
    execute("CREATE TABLE invoices (item VARCHAR(100) CHECK (item <> 'bad'))");
  }

  String url(String user) {
    return server == null
        ? "jdbc:sqlite:" + folder.resolve("app.db") + "?busy_timeout=20000&journal_mode=WAL"
        : server.url(name, user) + engine.urlOptions;
  }

  DataSource pool(String url) {
    return closing(newPool(url));
  }

  static HikariDataSource newPool(String url) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMinimumIdle(0);
    pool.setMaximumPoolSize(8);
    pool.setConnectionTimeout(2000);
    return pool;
  }

  /** Creates a user with only these rights, such as "SELECT ON invoices", and returns its URL. */
  String urlWithRights(String... rights) throws SQLException {
    if (server == null) {
      return url("root");
    }
    execute("CREATE USER " + name);
    for (String right : rights) {
      execute("GRANT " + right + " TO " + name);
    }
    return url(name);
  }

  void execute(String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url("root"))) {
      for (String sql : statements) {
        execute(connection, sql);
      }
    }
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Runs a query, and returns the first column of each row. */
  List<String> rows(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    Sql.query(database, 0, row -> rows.add(row.getString(1)), sql);
    return rows;
  }

  List<String> invoices() throws SQLException {
    return rows("SELECT item FROM invoices");
  }

  static void invoice(Connection transaction, Job job) throws SQLException {
    Sql.update(transaction, "INSERT INTO invoices VALUES (?)", job.data());
  }

  Handler once() throws SQLException {
    return Effects.once(database, DatabaseFixture::invoice);
  }

  JobQueue queue(String suffix) {
    return JobQueue.of(redis.url(), key + suffix);
  }

  /** Adds a job as another program would, with a key of any bytes. */
  void addKeyed(String stream, Object jobKey, String data) {
    redis.call("XADD", stream, "*", "job-key", jobKey, "data", data);
  }

  static void awaitHandled(Worker worker, long jobs) {
    eventually().until(worker::handled, handled -> handled == jobs);
  }

  boolean isMariaDb() {
    return engine.product == Product.MARIADB;
  }
}
