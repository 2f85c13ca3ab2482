package dev.fanoutbench.workers.tools;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.workers.stream.RangeReader;
import dev.fanoutbench.workers.stream.StreamKeys;
import dev.fanoutbench.workers.stream.StreamState;
import dev.fanoutbench.workers.stream.StreamState.GroupState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Inspects a stream with read-only commands.
 *
 * @param deadAfter a consumer that has been idle this long counts as dead
 */
public record StreamInspector(RoutingSession session, String key, Duration deadAfter) {
  public static final int MAX_COUNTED_LAG = 100_000;

  private static final int MAX_CHECKED_LAG = 1000;
  private static final int PENDING_PAGE = 1000;
  private static final int SAMPLED_NODES = 200;

  /** Returns the stream's health. Empty if there is no such key. */
  public Optional<StreamHealth> inspect() {
    return StreamState.read(session, key).map(this::inspect);
  }

  private StreamHealth inspect(StreamState stream) {
    RefusedCommands refused = new RefusedCommands();
    Long bytes =
        refused.bytes(call("MEMORY", "USAGE", key, "SAMPLES", SAMPLED_NODES), "memory is unknown");
    String deadKey = StreamKeys.deadLetters(key);
    Reply dead = session.call(Command.on(deadKey, "XLEN", deadKey));
    Long deadLetters =
        refused.refused(dead, "the length of " + deadKey + " is unknown") ? null : dead.number();
    return new StreamHealth(
        key,
        stream.length(),
        bytes,
        deadLetters,
        stream.groups().stream().map(group -> inspect(stream, group)).toList(),
        refused.notes());
  }

  private StreamHealth.Group inspect(StreamState stream, GroupState group) {
    List<Reply> consumers = call("XINFO", "CONSUMERS", key, group.name()).list();
    boolean hasWork = stream.hasNewerThan(group.position());
    return new StreamHealth.Group(
        group.name(),
        group.pending(),
        lag(stream, group),
        oldestIdle(group),
        consumers.size(),
        consumers.stream()
            .filter(consumer -> isDead(consumer, hasWork))
            .map(consumer -> consumer.field("name").text())
            .toList(),
        trimmedUnread(stream, group),
        call("XPENDING", key, group.name(), "-", "+", 1).list().stream()
            .anyMatch(oldest -> stream.startsAfter(oldest.at(0).text())));
  }

  /**
   * Returns the group's lag, or null if unknown. Redis's own figure is missing after an XDEL, and
   * in some versions stays too high once trimming has overtaken the group.
   */
  private @Nullable Long lag(StreamState stream, GroupState group) {
    if (!stream.hasNewerThan(group.position())) {
      return 0L;
    }
    if (stream.startsAfter(group.position())) {
      return stream.length();
    }
    int limit = group.lag().isPresent() ? MAX_CHECKED_LAG : MAX_COUNTED_LAG;
    long counted =
        RangeReader.of(session, key, "(" + group.position(), "+").limit(limit + 1L).count();
    if (counted <= limit) {
      return counted;
    }
    return group.lag().isPresent()
        ? Long.valueOf(Math.min(stream.length(), Math.max(counted, group.lag().getAsLong())))
        : null;
  }

  private static @Nullable Long trimmedUnread(StreamState stream, GroupState group) {
    if (!stream.startsAfter(group.position())
        || !EntryId.isAfter(stream.lastId(), group.position())
        || stream.removed() == 0) {
      return 0L;
    }
    if (group.read().isPresent() || group.position().equals(EntryId.ZERO)) {
      return Math.max(0, stream.removed() - group.read().orElse(0));
    }
    // Where workers delete what they have done, the stream always starts just after the group.
    return EntryId.isAfter(group.position(), stream.lastDeletedId()) ? null : Long.valueOf(0);
  }

  /**
   * Finds the longest-idle pending entry. XPENDING lists by ID, so each page asks only for entries
   * as idle as the worst so far. One that XNACK released has idle time -1, and passes any filter.
   */
  private StreamHealth.@Nullable IdleEntry oldestIdle(GroupState group) {
    StreamHealth.IdleEntry worst = null;
    long worstMs = 0;
    for (String from = "-"; ; ) {
      List<Reply> page =
          call("XPENDING", key, group.name(), "IDLE", worstMs, from, "+", PENDING_PAGE).list();
      for (Reply row : page) {
        String id = row.at(0).text();
        long idleMs = row.at(2).number();
        long deliveries = row.at(3).number();
        if (idleMs < 0) {
          return new StreamHealth.IdleEntry(id, null, null, deliveries);
        }
        if (worst == null || idleMs > worstMs) {
          worst = new StreamHealth.IdleEntry(id, row.at(1).text(), idleMs, deliveries);
          worstMs = idleMs;
        }
        from = "(" + id;
      }
      if (page.size() < PENDING_PAGE) {
        return worst;
      }
    }
  }

  /**
   * Whether a consumer counts as dead. Before 7.2, Redis resets a consumer's idle time only when it
   * gets an entry, so idleness in a quiet stream means nothing.
   */
  private boolean isDead(Reply consumer, boolean groupHasWork) {
    boolean idleTimeCounts =
        !consumer.field("inactive").isNil()
            || groupHasWork
            || consumer.field("pending").number() > 0;
    return idleTimeCounts && consumer.field("idle").number() > deadAfter.toMillis();
  }

  private Reply call(Object... arguments) {
    return session.call(Command.on(key, arguments));
  }
}
