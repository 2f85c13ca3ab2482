package dev.fanoutbench.workers.tools;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The health of a stream and its groups.
 *
 * @param bytes Redis's estimate, including the groups' pending lists; null if Redis refuses
 * @param deadLetters the length of the dead-letter stream; null if Redis refuses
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
   * @param lag the number of unread entries; null if Redis does not know and there are too many to
   *     count
   * @param oldestIdle the pending entry that has been idle longest, or the first that XNACK
   *     released if there is one
   * @param trimmedUnread the number of entries removed before the group read them, visible only
   *     until the group reads again; null if some may have been and Redis does not know
   * @param trimmedPending whether a pending entry has been removed from the stream
   */
  public record Group(
      String name,
      long pending,
      @Nullable Long lag,
      @Nullable IdleEntry oldestIdle,
      int consumers,
      List<String> deadConsumers,
      @Nullable Long trimmedUnread,
      boolean trimmedPending) {
    boolean overtakenByTrimming() {
      return trimmedUnread == null || trimmedUnread > 0 || trimmedPending;
    }
  }

  /** A pending entry. Consumer and idle time are null if XNACK released it. */
  public record IdleEntry(
      String id, @Nullable String consumer, @Nullable Long idleMs, long deliveries) {}
}
