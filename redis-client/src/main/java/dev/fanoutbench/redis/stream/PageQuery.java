package dev.fanoutbench.redis.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import java.util.List;

/**
 * A read of consecutive stream entries. Redis limits a reply by entries only, so a script limits it
 * by bytes. The script loads at most {@value #MAX_STEP} entries beyond those that it returns.
 */
public sealed interface PageQuery extends StreamQuery<StreamPage> {
  int MAX_STEP = 16;

  /**
   * The limits on a page. A first entry that is larger than {@code bytes} is returned alone, so
   * that a reader always makes progress.
   *
   * @param entryBytes the size above which an entry is returned without its fields
   */
  record Size(int entries, int bytes, int entryBytes) {
    private List<Object> arguments() {
      return List.of(entries, bytes, entryBytes);
    }
  }

  /** The entries after a cursor, if the cursor's own entry still exists. */
  record AfterCursor(String key, String cursor, Size size) implements PageQuery {
    private static final byte[] SCRIPT =
        (LuaHelpers.PAGE
                + LuaHelpers.SPARED
                + """
                if not redis.call('XRANGE', KEYS[1], ARGV[4], ARGV[4])[1] then return nil end
                local result = page(ARGV[4], function(after, count)
                  return redis.call('XRANGE', KEYS[1], '(' .. after, '+', 'COUNT', count)
                end)
                result[4] = spared(ARGV[4]) and 1 or 0
                return result
                """)
            .getBytes(UTF_8);

    @Override
    public Command script() {
      return Command.on(key, "EVAL", SCRIPT, 1, key, size.arguments(), cursor);
    }

    @Override
    public StreamPage fromScript(Reply reply) {
      return reply.isNil()
          ? StreamPage.CURSOR_GONE
          : StreamPage.of(
              reply,
              reply.at(3).number() == 1 ? PageContinuity.UNCERTAIN : PageContinuity.UNBROKEN);
    }

    @Override
    public Command plain(int count) {
      return Command.on(key, "XRANGE", key, cursor, "+", "COUNT", entries(count) + 1);
    }

    @Override
    public StreamPage fromPlain(Reply reply, int count) {
      List<Reply> entries = reply.list();
      return entries.isEmpty() || !entries.get(0).at(0).text().equals(cursor)
          ? StreamPage.CURSOR_GONE
          : StreamPage.of(entries.subList(1, entries.size()), entries(count));
    }
  }

  /** The entries between two bounds, as XRANGE takes them. */
  record Between(String key, String from, String to, Size size) implements PageQuery {
    private static final byte[] SCRIPT =
        (LuaHelpers.PAGE
                + """
                return page(false, function(after, count)
                  return redis.call('XRANGE', KEYS[1], after and '(' .. after or ARGV[4], ARGV[5], 'COUNT', count)
                end)
                """)
            .getBytes(UTF_8);

    @Override
    public Command script() {
      return Command.on(key, "EVAL", SCRIPT, 1, key, size.arguments(), from, to);
    }

    @Override
    public Command plain(int count) {
      return Command.on(key, "XRANGE", key, from, to, "COUNT", entries(count));
    }

    @Override
    public StreamPage fromPlain(Reply reply, int count) {
      return StreamPage.of(reply.list(), entries(count));
    }
  }

  /** A consumer's pending entries after an ID or, after {@link #NEW}, entries new to its group. */
  record OfGroup(String key, ConsumerGroup group, String after, Size size) implements PageQuery {
    public static final String NEW = ">";

    private static final byte[] SCRIPT =
        (LuaHelpers.PAGE
                + """
                local result = page(ARGV[4], function(after, count)
                  local streams = redis.call('XREADGROUP', 'GROUP', ARGV[5], ARGV[6], 'COUNT', count,
                    'STREAMS', KEYS[1], ARGV[4] == '>' and '>' or after)
                  return streams and streams[1][2] or {}
                end)
                for _, id in ipairs(ARGV[4] == '>' and result[2] or {}) do
                  redis.call('XCLAIM', KEYS[1], ARGV[5], ARGV[6], 0, id, 'RETRYCOUNT', 0, 'JUSTID')
                end
                return result
                """)
            .getBytes(UTF_8);

    @Override
    public Command script() {
      return Command.on(
          key, "EVAL", SCRIPT, 1, key, size.arguments(), after, group.name(), group.consumer());
    }

    @Override
    public Command plain(int count) {
      return group.read(key, after, entries(count));
    }

    @Override
    public StreamPage fromPlain(Reply reply, int count) {
      List<Reply> streams = reply.list();
      return StreamPage.of(
          streams.isEmpty() ? List.of() : streams.get(0).at(1).list(), entries(count));
    }

    @Override
    public boolean isRepeatable() {
      return !after.equals(NEW);
    }
  }

  Size size();

  @Override
  default StreamPage fromScript(Reply reply) {
    return StreamPage.of(reply, PageContinuity.UNBROKEN);
  }

  /** Returns the COUNT of a plain read: {@code count}, capped at the page size. */
  default int entries(int count) {
    return Math.min(count, size().entries());
  }
}
