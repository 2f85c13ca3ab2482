package example.streams;

import example.RoomPublisher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Profile;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.domain.Range;
import org.springframework.data.redis.connection.Limit;
import org.springframework.data.redis.connection.RedisStreamCommands.XAddOptions;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.stereotype.Component;

/** The rooms' streams in Redis. An entry's one field is its text. Thread-safe. */
@Component
@Profile("streams")
class RoomLog implements RoomPublisher {
  private static final String BEFORE_ALL_ENTRIES = "0-0";

  @SuppressWarnings("rawtypes")
  private static final RedisScript<List> READ_PAGE =
      RedisScript.of(new ClassPathResource("page.lua"), List.class);

  private final StringRedisTemplate redis;
  private final XAddOptions trim;

  RoomLog(StringRedisTemplate redis, @Value("${chat.retention}") long retention) {
    this.redis = redis;
    this.trim = XAddOptions.maxlen(retention).approximateTrimming(true);
  }

  /**
   * Appends a text. Lettuce sends an XADD again if its connection breaks before the reply, so a
   * text that must not appear twice needs an ID of its own.
   */
  @Override
  public void publish(String room, String text) {
    redis.opsForStream().add(KEY_PREFIX + room, Map.of("data", text), trim);
  }

  String newestId(String room) {
    var newest =
        redis
            .opsForStream()
            .reverseRange(KEY_PREFIX + room, Range.unbounded(), Limit.limit().count(1));
    return newest.isEmpty() ? BEFORE_ALL_ENTRIES : newest.get(0).getId().getValue();
  }

  Page pageAfter(String room, String cursor) {
    List<?> reply =
        redis.execute(
            READ_PAGE, List.of(KEY_PREFIX + room), cursor, String.valueOf(Page.MAX_ENTRIES));
    List<Page.Entry> entries = new ArrayList<>();
    for (int i = 2; i < reply.size(); i += 2) {
      entries.add(new Page.Entry((String) reply.get(i), (String) reply.get(i + 1)));
    }
    return new Page(reply.get(0).equals("gap"), (String) reply.get(1), entries);
  }
}
