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
 * A stream at one moment.
 *
 * @param added how many entries it has ever been given
 * @param firstId none if it is empty
 * @param lastId the last that it gave out, even if that entry is gone
 * @param lastDeletedId the highest that XDEL took; trimming does not count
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
   * @param position the last ID that it was given
   * @param read how many entries of the stream lie up to there, if Redis knows
   */
  public record GroupState(
      String name, String position, long pending, OptionalLong read, OptionalLong lag) {}

  /** None if there is no such key. Throws {@link RedisFailure}. */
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

  /** How many entries have been trimmed or deleted. */
  public long removed() {
    return added - length;
  }

  /** Whether the stream holds nothing as old as an ID. */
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
