package dev.fanoutbench.redis.stream;

import dev.fanoutbench.redis.Reply;
import java.util.List;
import java.util.Optional;

/**
 * The result of a {@link PageQuery}.
 *
 * @param entries as XRANGE returns them, except that an entry above the size limit has its size in
 *     place of its fields
 * @param omittedIds the IDs of further entries that were read but did not fit. In a group they are
 *     pending all the same, and new ones have a delivery count of zero.
 * @param more whether the stream may hold further entries
 */
public record StreamPage(
    List<Reply> entries, List<String> omittedIds, boolean more, PageContinuity continuity) {
  static final StreamPage CURSOR_GONE =
      new StreamPage(List.of(), List.of(), true, PageContinuity.CURSOR_GONE);

  public long payloadBytes() {
    return entries.stream().mapToLong(Reply::payloadBytes).sum();
  }

  /** Returns the ID after which the next page starts, or empty if this is the last page. */
  public Optional<String> next() {
    return more && !entries.isEmpty()
        ? Optional.of(entries.get(entries.size() - 1).at(0).text())
        : Optional.empty();
  }

  static StreamPage of(Reply script, PageContinuity continuity) {
    return new StreamPage(
        script.at(0).list(), script.at(1).texts(), script.at(2).number() > 0, continuity);
  }

  /** Returns the page that a plain read with this COUNT produced. */
  static StreamPage of(List<Reply> entries, int count) {
    return new StreamPage(entries, List.of(), entries.size() == count, PageContinuity.UNBROKEN);
  }
}
