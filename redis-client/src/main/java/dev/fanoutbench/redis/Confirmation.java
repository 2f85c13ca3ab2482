package dev.fanoutbench.redis;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Asks that a command's reply be withheld until replicas hold what the command wrote or read.
 *
 * <p>WAIT covers only its own connection's last write, and nothing that was merely read. So reads
 * are followed by a write to a <i>marker</i> key, which replicas get after all that was read.
 *
 * @param replicas how many replicas must confirm; zero for no confirmation
 * @param markerPrefix what the names of marker keys start with; null if the commands are writes
 */
public record Confirmation(int replicas, @Nullable String markerPrefix) {
  public static final int MAX_REPLICAS = 16;
  public static final Confirmation NONE = ofWrites(0);

  private static final int MARKER_LIFETIME_MILLIS = 1000;

  public static Confirmation ofWrites(int replicas) {
    return new Confirmation(replicas, null);
  }

  public static Confirmation ofReads(int replicas, String markerPrefix) {
    return new Confirmation(replicas, markerPrefix);
  }

  boolean isWanted() {
    return replicas > 0;
  }

  boolean isOfReads() {
    return markerPrefix != null;
  }

  /** Returns the write that follows a read of this key. Its hash tag gives it the same slot. */
  Command marker(String key) {
    String marker = markerPrefix + "{" + HashTag.of(key).orElse(key) + "}";
    return Command.on(marker, "SET", marker, 1, "PX", MARKER_LIFETIME_MILLIS);
  }

  Command waitCommand(Duration timeout) {
    return Command.of("WAIT", replicas, Math.max(1, timeout.toMillis()));
  }
}
