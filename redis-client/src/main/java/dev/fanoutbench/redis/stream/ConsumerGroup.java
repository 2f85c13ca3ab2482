package dev.fanoutbench.redis.stream;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import java.time.Duration;
import java.util.List;

/**
 * Builds the commands of one consumer in a stream's consumer group.
 *
 * @param name the group's name
 * @param consumer the consumer's name in the group
 */
public record ConsumerGroup(String name, String consumer) {
  /**
   * The reply to one XAUTOCLAIM.
   *
   * @param next the ID at which the scan goes on, or {@link EntryId#ZERO} if it is complete
   * @param trimmed the IDs of pending entries that the stream no longer holds
   */
  public record Claim(String next, List<String> claimed, List<String> trimmed) {
    public static Claim of(Reply reply) {
      return new Claim(reply.at(0).text(), reply.at(1).texts(), reply.at(2).texts());
    }
  }

  /**
   * Creates the group, and the stream if it is missing. Fails with BUSYGROUP if the group exists.
   */
  public Command create(String key, String startId) {
    return Command.on(key, "XGROUP", "CREATE", key, name, startId, "MKSTREAM");
  }

  /** Returns the arguments that start an XREADGROUP for this consumer. */
  public List<String> readPrefix() {
    return List.of("XREADGROUP", "GROUP", name, consumer);
  }

  /** Reads this consumer's pending entries after an ID or, after {@code >}, new entries. */
  public Command read(String key, String after, int count) {
    return Command.on(key, readPrefix(), "COUNT", count, "STREAMS", key, after);
  }

  public Command acknowledge(String key, List<String> ids) {
    return Command.on(key, "XACK", key, name, ids);
  }

  /** Claims idle entries with JUSTID, which leaves their delivery counts unchanged. */
  public Command claim(String key, Duration idle, String fromId, int count) {
    return Command.on(
        key, "XAUTOCLAIM", key, name, consumer, idle.toMillis(), fromId, "COUNT", count, "JUSTID");
  }
}
