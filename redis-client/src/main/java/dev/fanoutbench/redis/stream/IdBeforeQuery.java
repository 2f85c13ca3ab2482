package dev.fanoutbench.redis.stream;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import java.util.Optional;

/** Finds the ID of a stream's newest entry from before a time. Empty if there is no such entry. */
public record IdBeforeQuery(String key, long millis) implements StreamQuery<Optional<String>> {
  private static final String SCRIPT =
      """
      local entry = redis.call('XREVRANGE', KEYS[1], ARGV[1], '-', 'COUNT', 1)[1]
      return entry and {{entry[1]}} or {}
      """;

  @Override
  public Command script() {
    return Command.on(key, "EVAL", SCRIPT, 1, key, latestId());
  }

  @Override
  public Optional<String> fromScript(Reply reply) {
    return reply.list().stream().findFirst().map(entry -> entry.at(0).text());
  }

  @Override
  public Command plain(int count) {
    return Command.on(key, "XREVRANGE", key, latestId(), "-", "COUNT", 1);
  }

  @Override
  public Optional<String> fromPlain(Reply reply, int count) {
    return fromScript(reply);
  }

  private String latestId() {
    return millis == 0 ? EntryId.ZERO : EntryId.before(Long.toUnsignedString(millis) + "-0");
  }
}
