package dev.fanoutbench.workers.tools;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The health of a stream and its groups.
 *
 * @param bytes Redis's estimate, with the groups' pending lists; none if Redis will not tell
 * @param deadLetters none if Redis will not tell
 * @param notes why a figure is missing
 */
public record StreamHealth(
    String stream,
    long length,
    @Nullable Long bytes,
    @Nullable Long deadLetters,
    List<Group> groups,
    List<String> notes) {
  /**
   * One consumer group.
   *
   * @param lag entries that wait to be read; none if Redis does not know, and they are too many to
   *     count
   * @param oldestIdle the pending entry that has waited longest since its last delivery, or the
   *     first that XNACK released if there is one
   * @param trimmedUnread entries that left the stream before the group read them, as long as it has
   *     not read on; none if some may have, and Redis does not know
   * @param trimmedPending whether a pending entry has left the stream
   */
  public record Group(
      String name,
      long pending,
      @Nullable Long lag,
      @Nullable Idle oldestIdle,
      int consumers,
      List<String> deadConsumers,
      @Nullable Long trimmedUnread,
      boolean trimmedPending) {
    boolean passedByTrimming() {
      return trimmedUnread == null || trimmedUnread > 0 || trimmedPending;
    }
  }

  /** A pending entry. Of one that XNACK released, Redis keeps neither consumer nor idle time. */
  public record Idle(
      String id, @Nullable String consumer, @Nullable Long idleMs, long deliveries) {}
}
