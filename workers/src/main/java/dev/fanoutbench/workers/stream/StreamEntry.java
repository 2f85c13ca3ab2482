package dev.fanoutbench.workers.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A stream entry, or a Pub/Sub message in the same form.
 *
 * @param id the entry ID; empty for a message
 * @param pairs alternating raw field names and values; empty if the entry has been trimmed
 * @param unreadBytes the size of the fields if they were too large to read; otherwise 0
 */
public record StreamEntry(String id, List<byte[]> pairs, long unreadBytes) {
  public static final String KEY = "job-key";
  public static final String ENTITY = "entity";
  public static final String DATA = "data";

  public StreamEntry(String id, List<byte[]> pairs) {
    this(id, pairs, 0);
  }

  public static StreamEntry of(Reply reply) {
    if (reply.at(1).isNumber()) {
      return new StreamEntry(reply.at(0).text(), List.of(), reply.at(1).number());
    }
    return new StreamEntry(
        reply.at(0).text(), reply.at(1).list().stream().map(Reply::bytes).toList());
  }

  public static List<byte[]> pairsOf(Object... namesAndValues) {
    return Command.of(namesAndValues).words();
  }

  public boolean isTrimmed() {
    return pairs.isEmpty() && !isTooLarge();
  }

  public boolean isTooLarge() {
    return unreadBytes > 0;
  }

  /** Returns the first value of a field. */
  public Optional<byte[]> bytes(String name) {
    byte[] wanted = name.getBytes(UTF_8);
    for (int i = 0; i < pairs.size(); i += 2) {
      if (Arrays.equals(pairs.get(i), wanted)) {
        return Optional.of(pairs.get(i + 1));
      }
    }
    return Optional.empty();
  }

  public Optional<String> text(String name) {
    return bytes(name).map(value -> new String(value, UTF_8));
  }

  /** Returns all fields as text. A repeated name keeps its first value. */
  public Map<String, String> texts() {
    Map<String, String> texts = new LinkedHashMap<>();
    for (int i = 0; i < pairs.size(); i += 2) {
      texts.putIfAbsent(new String(pairs.get(i), UTF_8), new String(pairs.get(i + 1), UTF_8));
    }
    return texts;
  }
}
