package dev.fanoutbench.redis.stream;

/** Whether the entries of a {@link StreamPage} are those that were added right after its cursor. */
public enum PageContinuity {
  /** The entries directly follow the cursor, as far as Redis can show. */
  UNBROKEN,
  /** The cursor's entry exists, but {@code XTRIM ACKED} may have removed later ones. */
  UNCERTAIN,
  /** The cursor's own entry no longer exists, and nothing was read. */
  CURSOR_GONE
}
