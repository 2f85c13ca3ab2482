package dev.fanoutbench.workers.sqlite;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.PooledConnection;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.javax.SQLiteConnectionPoolDataSource;

/**
 * A SQLite file that several processes share, as a pool of one connection. One thread at a time
 * uses it.
 */
public final class SqliteFile extends SQLiteDataSource implements AutoCloseable {
  private static final int BUSY_TIMEOUT_MS = 30_000;

  private final PooledConnection pool;

  /** Opens or creates the file. A commit survives a kill of the process, but not a power cut. */
  public SqliteFile(Path file) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(BUSY_TIMEOUT_MS);
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    config.setGetGeneratedKeys(false);
    var source = new SQLiteConnectionPoolDataSource(config);
    source.setUrl("jdbc:sqlite:" + file.toUri());
    pool = source.getPooledConnection();
  }

  @Override
  public Connection getConnection() throws SQLException {
    return pool.getConnection();
  }

  @Override
  public void close() throws SQLException {
    pool.close();
  }
}
