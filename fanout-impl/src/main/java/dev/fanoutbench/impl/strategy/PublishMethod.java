package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.redis.Command;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a strategy writes one message to Redis. */
public enum PublishMethod {
  PUBLISH,
  SPUBLISH,
  XADD,
  /** XADD, which counts as acknowledged only once replicas have it. */
  XADD_CONFIRMED,
  /** XADD and a notification, in one script, so that notifications come in the stream's order. */
  XADD_AND_NOTIFY;

  /** How long a deduplication key lives: longer than any publish is retried. */
  private static final Duration DEDUPLICATION_KEY_LIFETIME = Duration.ofSeconds(30);

  private static final List<byte[]> NEW_ID_AND_FIELD = Command.encode("*", RoomKeys.DATA);

  /** A script that runs the plain command. Scripts take its arguments, with the message last. */
  private static final String PLAIN = "redis.call(unpack(ARGV))\n";

  /**
   * Sent in full each time. EVALSHA would save Redis a sixth of its time, but after a SCRIPT FLUSH
   * one publish could be refused and the next not, which would reorder them.
   */
  private static final String NOTIFYING =
      """
      local last = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', '1')[1]
      local id = redis.call(unpack(ARGV, 2))
      redis.pcall('PUBLISH', ARGV[1], id .. ' ' .. (last and last[1] or '0-0') .. ' ' .. ARGV[#ARGV])
      """;

  /** Deduplicates a script. The lookup is a write, so that a replica refuses before publishing. */
  private static final String DEDUPLICATING =
      "if redis.call('SET', KEYS[2], 1, 'XX', 'KEEPTTL') then return end\n"
          + "%sredis.call('SET', KEYS[2], 1, 'EX', "
          + DEDUPLICATION_KEY_LIFETIME.toSeconds()
          + ")\n";

  public boolean usesChannel() {
    return this != XADD && this != XADD_CONFIRMED;
  }

  boolean usesStream() {
    return this != PUBLISH && this != SPUBLISH;
  }

  /** Builds the publish command. With a {@code publishId}, the command is idempotent. */
  Command command(String room, byte[] text, List<?> trim, @Nullable String publishId) {
    String key = RoomKeys.room(room);
    List<Object> plainCommand =
        switch (this) {
          case PUBLISH, SPUBLISH -> List.of(name(), key, text);
          case XADD, XADD_CONFIRMED, XADD_AND_NOTIFY ->
              List.of("XADD", key, trim, NEW_ID_AND_FIELD, text);
        };
    boolean notifies = this == XADD_AND_NOTIFY;
    if (!notifies && publishId == null) {
      return Command.on(key, plainCommand);
    }
    String script = notifies ? NOTIFYING : PLAIN;
    List<Object> arguments =
        notifies ? List.of(RoomKeys.notifications(room), plainCommand) : plainCommand;
    return publishId == null
        ? Command.on(key, "EVAL", script, 1, key, arguments)
        : Command.on(
            key,
            "EVAL",
            DEDUPLICATING.replace("%s", script),
            2,
            key,
            RoomKeys.deduplicationKey(room, publishId),
            arguments);
  }
}
