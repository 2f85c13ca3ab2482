package dev.fanoutbench.impl.stream;

import dev.fanoutbench.impl.redis.Reply;
import java.util.List;
import java.util.Optional;

/**
 * The result of a {@link PageQuery}.
 *
 * @param entries as XRANGE returns them, except that one past the limit on a message has a number,
 *     its size, in place of its fields
 * @param omittedIds the entries after those, which were read and did not fit. A group has made them
 *     pending all the same, and new ones have a delivery count of zero.
 * @param more whether the stream may hold further entries
 */
public record Page(
    List<Reply> entries, List<String> omittedIds, boolean more, Continuity continuity) {
  static final Page CURSOR_GONE = new Page(List.of(), List.of(), true, Continuity.CURSOR_GONE);

  public long payloadBytes() {
    return entries.stream().mapToLong(Reply::payloadBytes).sum();
  }

  /** The ID after which the next page starts, unless this is the last. */
  public Optional<String> next() {
    return more && !entries.isEmpty()
        ? Optional.of(entries.get(entries.size() - 1).at(0).text())
        : Optional.empty();
  }

  static Page of(Reply script, Continuity continuity) {
    return new Page(
        script.at(0).list(),
        script.at(1).list().stream().map(Reply::text).toList(),
        script.at(2).number() > 0,
        continuity);
  }

  /** The page of a plain read with this COUNT. */
  static Page of(List<Reply> entries, int count) {
    return new Page(entries, List.of(), entries.size() == count, Continuity.UNBROKEN);
  }
}
