package dev.fanoutbench.workers.api;

import dev.fanoutbench.support.EnumNames;

/**
 * Something that went wrong, and that a worker or relay has outlived.
 *
 * @param id the entry's, or that of a row of the outbox; empty if the problem is not one entry's
 */
public record Problem(Kind kind, String stream, String id, String detail) {
  /** What happened. */
  public enum Kind {
    /** The handler threw. */
    FAILED,
    /** A job has had all its deliveries, and is in the dead-letter stream. */
    DEAD_LETTERED,
    /** An entry was trimmed while it was pending, and may never have been done. */
    TRIMMED,
    /** A job that Redis does not keep, as over Pub/Sub, found no room or a worker that stopped. */
    DROPPED,
    /** The group had vanished, and with it its pending entries. */
    GROUP_RECREATED,
    /** Redis failed. The step is tried again. */
    REDIS,
    /** The database of a handler or a relay failed. The step is tried again. */
    DATABASE,
    /** The handler was still busy when the time to stop ran out. */
    UNFINISHED,
    /** The handler threw an {@link OutageException}. The job is tried again. */
    OUTAGE,
    /** A job was taken for done by a key that names no queue. See {@link Effects#migrate}. */
    SKIPPED
  }

  @Override
  public String toString() {
    return EnumNames.of(kind) + " " + (stream + " " + id).strip() + ": " + detail;
  }
}
