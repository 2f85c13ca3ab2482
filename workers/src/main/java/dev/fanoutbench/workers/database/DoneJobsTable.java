package dev.fanoutbench.workers.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import javax.sql.DataSource;

/**
 * The table {@code done_jobs}, which records finished jobs. It has the columns of version 0.1.0, so
 * an upgrade needs no DDL. A job has two rows:
 *
 * <ul>
 *   <li>Its <i>digest row</i> is authoritative. It holds a digest of group and key, and one of
 *       queue and key, which no collation, character set or column width can make ambiguous.
 *   <li>Its <i>plain row</i> holds group and key as text, if they fit the columns. It is the only
 *       row that version 0.1.0 writes and reads, so workers of both versions exclude each other.
 * </ul>
 *
 * <p>A plain row without a digest row is an <i>old row</i>: it records a job of an unknown queue.
 */
public final class DoneJobsTable {
  private static final String COLUMNS =
      "job_group VARCHAR(200) NOT NULL, job_key VARCHAR(400) NOT NULL, done_ms BIGINT NOT NULL, PRIMARY KEY (job_group, job_key)";
  private static final String INSERT =
      "INSERT INTO done_jobs (job_group, job_key, done_ms) VALUES (?, ?, ?)";
  private static final String ROW = " FROM done_jobs WHERE job_group = ? AND job_key = ?";
  private static final int PAGE_ROWS = 500;
  private static final int STAMP_SPREAD_MS = 1000;

  /** A job's status according to the table. */
  public enum Status {
    /** The job has not been done, and the transaction has now inserted its rows. */
    NEW,
    DONE,
    /** An old row has the job's group and key. */
    DONE_IN_SOME_QUEUE,
    /** An old row matches the job's group and key only after truncation or conversion. */
    UNKNOWN
  }

  /**
   * One attempt to record a job.
   *
   * @param stampMs the time in the digest row. It has a random part, which distinguishes this
   *     attempt's row from that of another worker that began the same job in the same millisecond.
   */
  public record Claim(
      String group, String key, String groupDigest, String queueDigest, long nowMs, long stampMs) {
    /** Creates a claim. {@code keyBytes} is the job's raw key, which need not be UTF-8. */
    public static Claim of(String queue, String group, byte[] keyBytes) {
      String key = new String(keyBytes, UTF_8);
      long now = System.currentTimeMillis();
      return new Claim(
          group,
          key,
          TextDigest.of(group, key),
          TextDigest.of(queue, keyBytes),
          now,
          now + ThreadLocalRandom.current().nextInt(STAMP_SPREAD_MS));
    }
  }

  private enum Insertion {
    STORED,
    DUPLICATE,
    UNFIT
  }

  private record PlainRow(String group, String key, long doneMs) {}

  private final DataSource database;
  private final TextColumn groups;
  private final TextColumn keys;

  private DoneJobsTable(DataSource database, TextColumn groups, TextColumn keys) {
    this.database = database;
    this.groups = groups;
    this.keys = keys;
  }

  /** Opens the table, and creates it if it is missing. */
  public static DoneJobsTable open(DataSource database) throws SQLException {
    Sql.ensureTable(database, "done_jobs", COLUMNS);
    return Sql.result(
        database,
        connection ->
            new DoneJobsTable(
                database,
                TextColumn.of(connection, "done_jobs", "job_group"),
                TextColumn.of(connection, "done_jobs", "job_key")));
  }

  /** Inserts a new job's rows. It must come first in its transaction, which it may roll back. */
  public Status claim(Connection transaction, Claim job) throws SQLException {
    if (!insertDigestRow(transaction, job)) {
      return Status.DONE;
    }
    Insertion plain =
        insert(transaction, groups.shortened(job.group), keys.shortened(job.key), job.nowMs);
    if (plain != Insertion.UNFIT) {
      String group = groups.lossyForm(transaction, job.group);
      String key = keys.lossyForm(transaction, job.key);
      boolean exact = group.equals(job.group) && key.equals(job.key);
      if (plain == Insertion.STORED && exact) {
        return Status.NEW;
      }
      if (plain == Insertion.DUPLICATE && isOldRow(transaction, group, key)) {
        return exact ? Status.DONE_IN_SOME_QUEUE : Status.UNKNOWN;
      }
      Sql.rollBack(transaction);
    }
    return insertDigestRow(transaction, job) ? Status.NEW : Status.DONE;
  }

  /** Whether the connection sees the digest row that this claim, and no other, inserted. */
  public boolean hasClaim(Connection connection, Claim job) throws SQLException {
    return Sql.texts(connection, "SELECT done_ms" + ROW, job.groupDigest, job.queueDigest)
        .contains(Long.toString(job.stampMs));
  }

  /** Deletes the rows of a claim. */
  public void release(Connection connection, Claim job) throws SQLException {
    String delete = "DELETE" + ROW + " AND done_ms = ?";
    Sql.update(connection, delete, job.groupDigest, job.queueDigest, job.stampMs);
    if (groups.canStore(job.group) && keys.canStore(job.key)) {
      Sql.update(connection, delete, job.group, job.key, job.nowMs);
    }
  }

  /**
   * Gives each old row of a group a digest row for each queue, in one transaction per page, and
   * returns how many old rows there were.
   */
  public long assignOldRows(String group, List<String> queues) throws SQLException {
    long assigned = 0;
    List<PlainRow> page = pageOf(group, ">=", "");
    for (; !page.isEmpty(); page = pageOf(group, ">", page.get(page.size() - 1).key)) {
      List<PlainRow> rows =
          page.stream().filter(row -> row.group.equals(group) && isVerbatim(row.key)).toList();
      assigned += Sql.result(database, connection -> assign(connection, rows, queues));
    }
    return assigned;
  }

  /** Whether a stored key is surely unaltered. The digest of an altered key would not match. */
  private boolean isVerbatim(String key) {
    return !key.contains("\uFFFD") && !keys.mayHaveChanged(key);
  }

  private List<PlainRow> pageOf(String group, String comparison, String key) throws SQLException {
    List<PlainRow> page = new ArrayList<>();
    Sql.query(
        database,
        PAGE_ROWS,
        row -> page.add(new PlainRow(row.getString(1), row.getString(2), row.getLong(3))),
        "SELECT job_group, job_key, done_ms FROM done_jobs WHERE job_group = ? AND job_key "
            + comparison
            + " ? ORDER BY job_key",
        group,
        key);
    return page;
  }

  /** Inserts a page's digest rows. Retries on a duplicate, which means a concurrent migration. */
  private static int assign(Connection connection, List<PlainRow> rows, List<String> queues)
      throws SQLException {
    for (int tries = 1; ; tries++) {
      try {
        List<PlainRow> old = new ArrayList<>();
        for (PlainRow row : rows) {
          if (!hasDigestRow(connection, row.group, row.key)) {
            old.add(row);
          }
        }
        // SQLite lets a transaction wait for the right to write only if it has not read.
        connection.commit();
        for (PlainRow row : old) {
          for (String queue : queues) {
            Sql.update(
                connection,
                INSERT,
                TextDigest.of(row.group, row.key),
                TextDigest.of(queue, row.key),
                row.doneMs);
          }
        }
        return old.size();
      } catch (SQLException failure) {
        if (!SqlErrors.isDuplicate(failure) || tries > rows.size()) {
          throw failure;
        }
        Sql.rollBack(connection);
      }
    }
  }

  /** Whether an old row matches exactly. A collation may ignore case, accents or spaces. */
  private static boolean isOldRow(Connection connection, String group, String key)
      throws SQLException {
    return Sql.texts(connection, "SELECT job_group" + ROW, group, key).contains(group)
        && Sql.texts(connection, "SELECT job_key" + ROW, group, key).contains(key)
        && !hasDigestRow(connection, group, key);
  }

  private static boolean hasDigestRow(Connection connection, String group, String key)
      throws SQLException {
    return !Sql.texts(
            connection,
            "SELECT done_ms FROM done_jobs WHERE job_group = ?",
            TextDigest.of(group, key))
        .isEmpty();
  }

  private static boolean insertDigestRow(Connection transaction, Claim job) throws SQLException {
    try {
      Sql.update(transaction, INSERT, job.groupDigest, job.queueDigest, job.stampMs);
      return true;
    } catch (SQLException failure) {
      Sql.rollBack(transaction);
      // Only the row itself proves that the job is done.
      if (SqlErrors.isDuplicate(failure)
          && !Sql.texts(transaction, "SELECT done_ms" + ROW, job.groupDigest, job.queueDigest)
              .isEmpty()) {
        return false;
      }
      throw failure;
    }
  }

  /** Inserts a plain row, and rolls the transaction back if that fails. */
  private static Insertion insert(Connection transaction, String group, String key, long nowMs)
      throws SQLException {
    try {
      Sql.update(transaction, INSERT, group, key, nowMs);
      return Insertion.STORED;
    } catch (SQLException failure) {
      if (!SqlErrors.isDuplicate(failure) && !SqlErrors.isUnfitValue(failure)) {
        throw failure;
      }
      Sql.rollBack(transaction);
      return SqlErrors.isDuplicate(failure) ? Insertion.DUPLICATE : Insertion.UNFIT;
    }
  }
}
