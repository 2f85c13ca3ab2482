package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.redis.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the Redis keys and channels that the system under test uses, for faults to hit. If the
 * harness does not publish to Redis itself, it asks the masters for their keys and channels.
 *
 * @param keys the keys that the harness publishes to, by room or partition name
 * @param rooms the room names of an external target, which may keep further keys for them
 */
public record RedisKeyFinder(Map<String, String> keys, List<String> rooms) {
  static final String UNUSED = "the target has no key, subscription or blocked read in Redis";

  private static final String SENTINEL_CHANNEL = "__sentinel__:hello";
  private static final int SCAN_PAGE = 1000;
  private static final int MAX_SCAN_PAGES = 100;

  /** The maximum number of keys to migrate when no key names a room. */
  private static final int MAX_OTHER_KEYS = 16;

  /** Returns the first room's master, or else any master in use. Empty if Redis is unused. */
  Optional<RedisServer> firstMaster(RedisDeployment redis) {
    if (!keys.isEmpty()) {
      return Optional.of(redis.masterOf(keys.values().iterator().next()));
    }
    Map<String, RedisServer> found = find(redis);
    return byRoom(found).values().stream()
        .map(names -> found.get(names.get(0)))
        .findFirst()
        .or(() -> redis.masters().stream().filter(RedisKeyFinder::hasReaders).findFirst());
  }

  /**
   * Returns the distinct keys and channels of each room. If no room has any, returns other keys,
   * each under its own name.
   */
  public Map<String, List<String>> byRoom(RedisDeployment redis) {
    return byRoom(rooms.isEmpty() ? Map.of() : find(redis));
  }

  public static boolean hasSubscribers(RedisServer master) {
    return !channels(master).isEmpty() || master.call("PUBSUB", "NUMPAT").number() > 0;
  }

  private Map<String, List<String>> byRoom(Map<String, RedisServer> found) {
    Map<String, String> roomOf = new LinkedHashMap<>();
    keys.forEach((room, key) -> roomOf.putIfAbsent(key, room));
    Map<String, List<String>> named = new HashMap<>();
    // A room's name is a topic, a dash and a number, so index the keys by each "-digits" part.
    Pattern number = Pattern.compile("-\\d+");
    for (String name : found.keySet()) {
      number
          .matcher(name)
          .results()
          .map(MatchResult::group)
          .forEach(part -> named.computeIfAbsent(part, key -> new ArrayList<>()).add(name));
    }
    for (String room : rooms) {
      number
          .matcher(room)
          .results()
          .flatMap(part -> named.getOrDefault(part.group(), List.of()).stream())
          .filter(name -> name.contains(room))
          .forEach(name -> roomOf.putIfAbsent(name, room));
    }
    if (roomOf.isEmpty()) {
      found.keySet().stream().limit(MAX_OTHER_KEYS).forEach(name -> roomOf.put(name, name));
    }
    Map<String, List<String>> byRoom = new LinkedHashMap<>();
    roomOf.forEach((key, room) -> byRoom.computeIfAbsent(room, any -> new ArrayList<>()).add(key));
    return byRoom;
  }

  /** Returns all keys and channels, sorted by name, each with the master that has it. */
  private static Map<String, RedisServer> find(RedisDeployment redis) {
    Map<String, RedisServer> found = new TreeMap<>();
    for (RedisServer master : redis.masters()) {
      channels(master).forEach(channel -> found.putIfAbsent(channel, master));
      String cursor = "0";
      int pages = 0;
      do {
        Reply page = master.call("SCAN", cursor, "COUNT", SCAN_PAGE);
        page.at(1).list().forEach(key -> found.put(key.text(), master));
        cursor = page.at(0).text();
      } while (!cursor.equals("0") && ++pages < MAX_SCAN_PAGES);
    }
    return found;
  }

  private static boolean hasReaders(RedisServer master) {
    return hasSubscribers(master) || !master.info("blocked_clients").equals("0");
  }

  /** Lists a master's channels. Redis before version 7 answers SHARDCHANNELS with an error. */
  private static List<String> channels(RedisServer master) {
    return Stream.of("CHANNELS", "SHARDCHANNELS")
        .map(kind -> master.call("PUBSUB", kind))
        .filter(Reply::succeeded)
        .flatMap(reply -> reply.list().stream())
        .map(Reply::text)
        .filter(channel -> !channel.equals(SENTINEL_CHANNEL))
        .toList();
  }
}
