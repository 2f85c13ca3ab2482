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
 * What the system under test uses of Redis now, for faults to aim at. Where the harness does not
 * publish into Redis itself, the masters are asked for their keys and channels.
 *
 * @param keys those that the harness publishes to, by the name of their room or partition
 * @param rooms the names of the rooms of a target, which may keep more keys for them
 */
public record KeysInUse(Map<String, String> keys, List<String> rooms) {
  static final String UNUSED = "the target has no key, subscription or blocked read in Redis";

  private static final String SENTINEL_CHANNEL = "__sentinel__:hello";
  private static final int SCAN_PAGE = 1000;
  private static final int MAX_SCAN_PAGES = 100;

  /** Of keys that name no room, so many are moved. */
  private static final int MAX_OTHER_KEYS = 16;

  /** The master of the first room, or else one that is in use; none if Redis is not used. */
  Optional<RedisServer> firstMaster(RedisDeployment redis) {
    if (!keys.isEmpty()) {
      return Optional.of(redis.masterOf(keys.values().iterator().next()));
    }
    Map<String, RedisServer> found = find(redis);
    return byRoom(found).values().stream()
        .map(names -> found.get(names.get(0)))
        .findFirst()
        .or(() -> redis.masters().stream().filter(KeysInUse::hasReaders).findFirst());
  }

  /**
   * The keys and channels of each room, each once; or others by their own name, if none has any.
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
    // A room's name is a topic, a dash and a number, so its last dash and digits single it out.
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

  /** Keys and channels in the order of their names, each with the master that has it. */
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

  /** A Redis before version 7 has no sharded channels, and refuses to list them. */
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
