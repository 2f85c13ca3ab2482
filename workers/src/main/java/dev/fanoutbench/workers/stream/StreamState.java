package dev.fanoutbench.workers.stream;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.redis.stream.StreamInfoQuery;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A snapshot of a stream, from XINFO.
 *
 * @param added the number of entries ever added
 * @param firstId the oldest entry's ID; empty if the stream is empty
 * @param lastId the last ID generated, even if that entry is gone
 * @param lastDeletedId the highest ID that XDEL removed; trimming does not count
 */
public record StreamState(
    long length,
    long added,
    Optional<String> firstId,
    String lastId,
    String lastDeletedId,
    List<GroupState> groups) {
  /**
   * A consumer group.
   *
   * @param position the last ID delivered to the group
   * @param read the number of entries added up to that position; empty if Redis does not know
   */
  public record GroupState(
      String name, String position, long pending, OptionalLong read, OptionalLong lag) {}

  /** Reads a stream's state. Empty if there is no such key. Throws {@link RedisFailure}. */
  public static Optional<StreamState> read(RoutingSession session, String key) {
    Reply info = StreamInfoQuery.withoutEntries(key).runOn(session);
    if (info.isError("ERR no such key")) {
      return Optional.empty();
    }
    if (info.field("entries-added").isNil()) {
      throw new RedisFailure(RedisFailure.Kind.REJECTED, "this needs Redis 7.0 or later");
    }
    return Optional.of(
        new StreamState(
            info.field("length").number(),
            info.field("entries-added").number(),
            Optional.of(info.field("first-entry"))
                .filter(entry -> !entry.isNil())
                .map(entry -> entry.at(0).text()),
            info.field("last-generated-id").text(),
            info.field("max-deleted-entry-id").text(),
            session.call(Command.on(key, "XINFO", "GROUPS", key)).list().stream()
                .map(StreamState::groupOf)
                .toList()));
  }

  public Optional<GroupState> group(String name) {
    return groups.stream().filter(group -> group.name.equals(name)).findFirst();
  }

  /** Returns the number of entries that have been trimmed or deleted. */
  public long removed() {
    return added - length;
  }

  /** Whether the stream holds no entry at or before an ID. */
  public boolean startsAfter(String id) {
    return firstId.map(first -> EntryId.isAfter(first, id)).orElse(true);
  }

  public boolean hasNewerThan(String id) {
    return length > 0 && EntryId.isAfter(lastId, id);
  }

  private static GroupState groupOf(Reply info) {
    return new GroupState(
        info.field("name").text(),
        info.field("last-delivered-id").text(),
        info.field("pending").number(),
        known(info.field("entries-read")),
        known(info.field("lag")));
  }

  private static OptionalLong known(Reply number) {
    return number.isNil() ? OptionalLong.empty() : OptionalLong.of(number.number());
  }
}
