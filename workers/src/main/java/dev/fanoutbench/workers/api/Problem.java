package dev.fanoutbench.workers.api;

import dev.fanoutbench.support.EnumNames;

/**
 * A failure that a worker or relay has survived.
 *
 * @param id the ID of the stream entry or outbox row; empty if the problem concerns no single one
 */
public record Problem(Kind kind, String stream, String id, String detail) {
  /** The kind of failure. */
  public enum Kind {
    /** The handler threw. */
    FAILED,
    /** A job has used up its deliveries, and is in the dead-letter stream. */
    DEAD_LETTERED,
    /** An entry was trimmed while it was pending, and may never have been done. */
    TRIMMED,
    /**
     * A job that Redis does not keep, as over Pub/Sub, was dropped because the worker's buffer was
     * full or the worker was stopping.
     */
    DROPPED,
    /** The group had vanished with its pending entries, and was created again. */
    GROUP_RECREATED,
    /** Redis failed. The operation is retried. */
    REDIS,
    /** The database of a handler or a relay failed. The operation is retried. */
    DATABASE,
    /** The handler was still busy when the stop timeout expired. */
    UNFINISHED,
    /** The handler threw an {@link OutageException}. The job is retried. */
    OUTAGE,
    /**
     * A job was skipped because {@code done_jobs} has its key in a row of version 0.1.0. Such a row
     * does not say which queue it belongs to. See {@link Effects#migrate}.
     */
    SKIPPED
  }

  @Override
  public String toString() {
    return EnumNames.of(kind) + " " + (stream + " " + id).strip() + ": " + detail;
  }
}
