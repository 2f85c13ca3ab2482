package dev.fanoutbench.redis.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.support.HeapLimits;

/**
 * XINFO STREAM, whose reply holds the stream's first and last entry in full. The script replaces an
 * entry's fields with their size: the first's above {@code maxEntryBytes}, the last's above 64.
 */
public record StreamInfoQuery(String key, int maxEntryBytes) implements StreamQuery<Reply> {
  private static final byte[] SCRIPT =
      (LuaHelpers.FIELD
              + LuaHelpers.LIMITED
              + """
              local info = redis.call('XINFO', 'STREAM', KEYS[1])
              if field(info, 'first-entry') then
                limited(field(info, 'first-entry'), tonumber(ARGV[1]))
                limited(field(info, 'last-entry'), 64)
              end
              return info
              """)
          .getBytes(UTF_8);

  public static StreamInfoQuery withFirstEntry(String key) {
    return new StreamInfoQuery(key, HeapLimits.MAX_MESSAGE_BYTES);
  }

  public static StreamInfoQuery withoutEntries(String key) {
    return new StreamInfoQuery(key, 0);
  }

  public static Command command(String key) {
    return Command.on(key, "XINFO", "STREAM", key);
  }

  @Override
  public Command script() {
    return Command.on(key, "EVAL", SCRIPT, 1, key, maxEntryBytes);
  }

  @Override
  public Reply fromScript(Reply reply) {
    return reply;
  }

  @Override
  public Command plain(int count) {
    return command(key);
  }

  @Override
  public Reply fromPlain(Reply reply, int count) {
    return reply;
  }
}
