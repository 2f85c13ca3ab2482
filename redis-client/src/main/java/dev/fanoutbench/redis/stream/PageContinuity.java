package dev.fanoutbench.redis.stream;

/** Whether the entries of a {@link StreamPage} are those that were added right after its cursor. */
public enum PageContinuity {
  /** They are, as far as Redis shows. */
  UNBROKEN,
  /** The cursor's entry exists, but {@code XTRIM ACKED} may have spared it and taken later ones. */
  UNCERTAIN,
  /** The cursor's own entry no longer exists, and nothing was read. */
  CURSOR_GONE
}
