package dev.fanoutbench.workers.api;

import dev.fanoutbench.workers.database.OutboxTable.Header;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Finds the reason why an outbox row cannot be sent. Belongs to the relay's thread. */
final class OutboxRowValidator {
  /** The largest row to send. The JDBC and Redis drivers each hold several copies of a row. */
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 16;

  /** One refusal proves nothing: an oversized command and an outage both close the connection. */
  private static final int MIN_REFUSALS = 3;

  private static final Duration RETRY_REFUSED_AFTER = Duration.ofMinutes(1);

  /** The rows whose data could not be decoded, each with the reason. */
  private final Map<Header, String> unreadableRows = new HashMap<>();

  private long refusedId;
  private int refusals;
  private long refusedBytes = Long.MAX_VALUE;
  private long refusedNanos;

  Optional<String> validate(Header row) {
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
    return Optional.ofNullable(unreadableRows.get(row));
  }

  void markUnreadable(Header row, String reason) {
    unreadableRows.put(row, reason);
  }

  /** Records that Redis disconnected at this large row, but accepted a small write right after. */
  void recordRefusal(Header row) {
    refusals = row.id() == refusedId ? refusals + 1 : 1;
    refusedId = row.id();
    if (refusals >= MIN_REFUSALS) {
      refusedBytes = row.bytes();
      refusedNanos = System.nanoTime();
    }
  }
}
