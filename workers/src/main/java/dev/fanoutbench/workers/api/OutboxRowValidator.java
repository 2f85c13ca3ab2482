package dev.fanoutbench.workers.api;

import dev.fanoutbench.workers.database.OutboxTable.Header;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Says why a row of the outbox cannot be sent. Belongs to the relay's thread. */
final class OutboxRowValidator {
  /** The drivers of the database and of Redis each hold several copies of a row. */
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 16;

  /** Redis only closes the connection at a command that is too large, as it does in an outage. */
  private static final int REFUSALS_TO_BE_SURE = 3;

  private static final Duration RETRY_REFUSED_AFTER = Duration.ofMinutes(1);

  /** Rows whose flaw shows only in their data. */
  private final Map<Header, String> unreadable = new HashMap<>();

  private long refusedId;
  private int refusals;
  private long refusedBytes = Long.MAX_VALUE;
  private long refusedNanos;

  Optional<String> of(Header row) {
    if (!NewJob.isLabel(row.key()) || !NewJob.isLabel(row.entity())) {
      return Optional.of(NewJob.LABEL_RULE);
    }
    if (row.bytes() < 0) {
      return Optional.of("its data is null");
    }
    if (row.bytes() > MAX_BYTES) {
      return Optional.of("its " + row.bytes() + " bytes are more than a sixteenth of the heap");
    }
    if (row.bytes() >= refusedBytes
        && System.nanoTime() - refusedNanos < RETRY_REFUSED_AFTER.toNanos()) {
      return Optional.of(
          "Redis rejects its "
              + row.bytes()
              + " bytes; see proto-max-bulk-len and client-query-buffer-limit");
    }
    return Optional.ofNullable(unreadable.get(row));
  }

  void unreadable(Header row, String reason) {
    unreadable.put(row, reason);
  }

  /** Redis dropped the connection at this large row, and took a small write just after it. */
  void refused(Header row) {
    refusals = row.id() == refusedId ? refusals + 1 : 1;
    refusedId = row.id();
    if (refusals >= REFUSALS_TO_BE_SURE) {
      refusedBytes = row.bytes();
      refusedNanos = System.nanoTime();
    }
  }
}
