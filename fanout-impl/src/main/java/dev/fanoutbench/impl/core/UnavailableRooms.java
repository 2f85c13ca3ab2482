package dev.fanoutbench.impl.core;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The open rooms that Redis does not serve, each with its reason. Logs one line for a cause,
 * however many rooms it affects and however long it lasts. Thread-safe.
 */
public final class UnavailableRooms {
  private static final Logger LOG = LoggerFactory.getLogger(Room.class);
  private static final int MAX_LISTED_ROOMS = 20;
  private static final int MAX_CAUSES = 100;

  /** How long after its last room has recovered a cause counts as new, and is logged again. */
  private static final Duration NEW_AFTER_RECOVERY = Duration.ofSeconds(1);

  /** The longer delay for a room that closed or changed its reason, as the cause may persist. */
  private static final Duration NEW_OTHERWISE = Duration.ofMinutes(1);

  /** Matches what varies between reasons of one cause: quoted keys, and numbers such as slots. */
  private static final Pattern DETAIL = Pattern.compile("'[^' ]*:[^' ]*'|\\d+");

  /**
   * Each pattern groups the reasons that an outage, a failover or a slot migration gives, as
   * connections hit it at different moments. A Redis error code at login is a separate cause.
   */
  private static final List<Pattern> CAUSE_PATTERNS =
      Stream.of(
              "\\ba replica\\b|^READONLY ",
              "^MOVED |slot has moved",
              "^(?!.*\\b[A-Z]{6,}\\b).*(?:connect(?:ion)? to Redis|Redis did not answer)")
          .map(Pattern::compile)
          .toList();

  private static final class Cause {
    int rooms;
    long newAtNanos;
  }

  private final Map<String, String> reasons = new LinkedHashMap<>();
  private final Map<String, Cause> causes = new HashMap<>();

  public synchronized int count() {
    return reasons.size();
  }

  /** Returns a line for each of the first rooms, with its reason. Empty if all are served. */
  public synchronized String report() {
    int more = reasons.size() - MAX_LISTED_ROOMS;
    String listed =
        reasons.entrySet().stream()
            .limit(MAX_LISTED_ROOMS)
            .map(room -> "room " + room.getKey() + ": " + room.getValue() + "\n")
            .collect(joining());
    return more > 0 ? listed + "and " + more + " more rooms\n" : listed;
  }

  synchronized void failed(String room, String reason) {
    long now = System.nanoTime();
    causes.values().removeIf(cause -> cause.rooms == 0 && now - cause.newAtNanos > 0);
    if (!causes.containsKey(causeOf(reason)) && causes.size() < MAX_CAUSES) {
      LOG.warn("Redis does not serve the room {}, and perhaps others: {}", room, reason);
    }
    causes.computeIfAbsent(causeOf(reason), key -> new Cause()).rooms++;
    leave(reasons.put(room, reason), NEW_OTHERWISE);
  }

  synchronized void recovered(String room) {
    leave(reasons.remove(room), NEW_AFTER_RECOVERY);
  }

  synchronized void closed(String room) {
    leave(reasons.remove(room), NEW_OTHERWISE);
  }

  private void leave(@Nullable String reason, Duration newAfter) {
    Cause cause = reason == null ? null : causes.get(causeOf(reason));
    if (cause != null) {
      cause.rooms--;
      cause.newAtNanos = System.nanoTime() + newAfter.toNanos();
    }
  }

  private static String causeOf(String reason) {
    return CAUSE_PATTERNS.stream()
        .filter(pattern -> pattern.matcher(reason).find())
        .map(Pattern::pattern)
        .findFirst()
        .orElseGet(() -> DETAIL.matcher(reason).replaceAll(""));
  }
}
