package dev.fanoutbench.workers.api;

import dev.fanoutbench.workers.database.OutboxTable;
import dev.fanoutbench.workers.database.OutboxTable.Header;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Finds the oldest sendable rows of an outbox, behind any number of bad rows, and reports each new
 * bad row. Its memory does not grow with the number of bad rows. Belongs to the relay's thread.
 */
final class OutboxScan {
  private static final int MAX_ROWS = 256;

  /** The rows found. {@code more} is true if an immediate second scan could find others. */
  record Result(List<Header> sendable, boolean more) {}

  private record BadRow(Header header, String reason) {}

  private final OutboxTable table;
  private final Function<Header, Optional<String>> validator;
  private final BiConsumer<Header, String> report;

  /** The number of bad rows that the last scan found. */
  private int badRows;

  /** The bad rows up to this ID have been reported. {@link #reportedRows} counts them. */
  private long reportedUpTo = Long.MIN_VALUE;

  private int reportedRows;

  OutboxScan(
      OutboxTable table,
      Function<Header, Optional<String>> flawOf,
      BiConsumer<Header, String> report) {
    this.table = table;
    this.validator = flawOf;
    this.report = report;
  }

  Result next() throws SQLException {
    int limit = MAX_ROWS + badRows;
    Pass pass = new Pass();
    table.list(limit, pass::visit);
    badRows = pass.bad;
    if (pass.reportedBefore > reportedRows) {
      // A new bad row has appeared among the reported ones, so all are reported again.
      reportedUpTo = Long.MIN_VALUE;
      reportedRows = 0;
    } else {
      pass.unreported.forEach(row -> report.accept(row.header, row.reason));
      reportedUpTo = pass.lastReported;
      reportedRows = pass.reportedBefore + pass.unreported.size();
    }
    return new Result(pass.sendable, pass.rows == limit || pass.sendable.size() == MAX_ROWS);
  }

  /** The findings of one listing of the table. */
  private final class Pass {
    final List<Header> sendable = new ArrayList<>();
    final List<BadRow> unreported = new ArrayList<>();
    int rows;
    int bad;
    int reportedBefore;
    long lastReported = Long.MIN_VALUE;

    void visit(Header row) {
      rows++;
      Optional<String> flaw = validator.apply(row);
      if (flaw.isEmpty()) {
        if (sendable.size() < MAX_ROWS) {
          sendable.add(row);
        }
        return;
      }
      bad++;
      if (row.id() <= reportedUpTo) {
        reportedBefore++;
        lastReported = row.id();
      } else if (unreported.size() < MAX_ROWS) {
        unreported.add(new BadRow(row, flaw.get()));
        lastReported = row.id();
      }
    }
  }
}
