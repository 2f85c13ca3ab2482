package dev.fanoutbench.workers.tools;

import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.workers.stream.RangeReader;
import dev.fanoutbench.workers.stream.StreamEntry;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An inclusive range of stream entry IDs. */
public record IdRange(String from, String to) {
  private static final String HIGHEST = Long.toUnsignedString(-1);

  /** Parses two bounds: each an ID, a time with zone, an age such as {@code 15m}, or null. */
  public static IdRange parse(@Nullable String from, @Nullable String to, Instant now) {
    IdRange range =
        new IdRange(
            from == null || from.equals("-") ? EntryId.ZERO : id(from.strip(), "0", now),
            to == null || to.equals("+") ? HIGHEST + "-" + HIGHEST : id(to.strip(), HIGHEST, now));
    if (EntryId.isAfter(range.from, range.to)) {
      throw new IllegalArgumentException("--from " + from + " lies after --to " + to);
    }
    return range;
  }

  public Stream<StreamEntry> read(RoutingSession session, String key) {
    return RangeReader.of(session, key, from, to);
  }

  /** Returns the group position from which the range's first entry is delivered next. */
  String justBefore() {
    return from.equals(EntryId.ZERO) ? from : EntryId.before(from);
  }

  private static String id(String text, String sequence, Instant now) {
    try {
      if (text.matches("\\d+(-\\d+)?")) {
        String[] parts = (text + "-" + sequence).split("-", -1);
        return Long.toUnsignedString(Long.parseUnsignedLong(parts[0]))
            + "-"
            + Long.toUnsignedString(Long.parseUnsignedLong(parts[1]));
      }
      Instant time =
          text.contains(":")
              ? OffsetDateTime.parse(text.replace(' ', 'T')).toInstant()
              : now.minus(Units.duration(text));
      return Math.max(0, time.toEpochMilli()) + "-" + sequence;
    } catch (IllegalArgumentException | DateTimeParseException e) {
      throw new IllegalArgumentException(
          "\""
              + text
              + "\" is not an entry's ID, a time with its zone such as 2026-03-01T09:30:00Z, or a time ago such as 15m",
          e);
    }
  }
}
