package dev.fanoutbench.chaos.settings;

import dev.fanoutbench.chaos.config.RelativeDuration;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueType;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.checker.plan.Population;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.impl.api.Retry;
import dev.fanoutbench.loadgen.publish.PublisherKind;
import dev.fanoutbench.testbed.payload.Marker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The {@code load:} section: the clients, and the messages that are published. */
public final class LoadSection {
  private static final long MAX_RATE = 1_000_000;
  private static final long MAX_MESSAGES = 20_000_000;
  private static final int MAX_CLIENTS_PER_PROCESS = 100_000;
  private static final long MAX_CLIENT_TRACKS = 1_000_000;
  private static final long MAX_ROOM_TRACKS = 400_000;
  private static final long MAX_SUBSCRIPTIONS_PER_PROCESS = 500_000;
  private static final long MAX_SUBSCRIPTIONS = 1_000_000;

  /** The memory that Redis needs for a stream with one entry. */
  private static final long EMPTY_STREAM_BYTES = 4400;

  public static final ValueType<String> TOPIC =
      ValueTypes.text("[A-Za-z0-9._:-]{1,64}", "1 to 64 letters, digits and . _ : -");

  public static final Setting<Integer> CLIENTS =
      Setting.of(
          "clients",
          ValueTypes.count(1, 1_000_000),
          "200",
          "Clients, over all rooms and nodes. Over 100,000 need shards.");
  public static final Setting<Integer> ROOMS =
      Setting.of("rooms", ValueTypes.count(1, 200_000), "4", "Rooms, which share the clients.");

  public static final Setting<Integer> ROOMS_PER_CLIENT =
      Setting.withUnsavedDefault(
          "rooms-per-client",
          ValueTypes.count(1, 1000),
          "1",
          "Rooms on each client's one connection.");

  public static final Setting<Double> SIZE_SKEW =
      Setting.withUnsavedDefault(
          "size-skew",
          ValueTypes.number(0, 5),
          "0",
          "Room k has members in proportion to 1/k^skew: at least one, at most every client.");

  public static final Setting<Duration> STAY =
      Setting.optional(
          "stay",
          ValueTypes.duration(Duration.ofMillis(100), Duration.ofDays(1)),
          "The mean time that a client stays in a room before it moves to another.");

  public static final Setting<RelativeDuration> JOIN_AT =
      Setting.optional(
          "join-at",
          RelativeDuration.TYPE,
          "When, after warm-up, all clients join their first rooms at once.");
  public static final Setting<List<String>> TOPICS =
      Setting.of(
          "topics",
          TOPIC.list(),
          "room",
          "Rooms take these names in turn: chat-1, typing-2, chat-3.");
  public static final Setting<Double> SKEW =
      Setting.of(
          "skew",
          ValueTypes.number(0, 5),
          "0",
          "Room k gets messages in proportion to 1/k^skew; 0 is even.");
  public static final Setting<Integer> PUBLISHERS =
      Setting.of(
          "publishers",
          ValueTypes.count(1, 64),
          "1",
          "Publishers, each of which writes to every room.");
  public static final Setting<Double> RATE =
      Setting.of(
          "rate", ValueTypes.number(0.01, MAX_RATE), "400", "Messages per second, over all rooms.");
  public static final Setting<TrafficShape.Arrivals> ARRIVALS =
      Setting.of(
          "arrivals",
          ValueTypes.choice(TrafficShape.Arrivals.class),
          "constant",
          "How messages are spread over time.");
  public static final Setting<Integer> BURST =
      Setting.of(
          "burst",
          ValueTypes.count(1, 100_000),
          "50",
          "Messages that are due at once, when arrivals are bursty.");
  public static final Setting<Long> PAYLOAD =
      Setting.of(
          "payload",
          ValueTypes.size(Marker.MIN_PAYLOAD_BYTES, 1 << 20),
          "128",
          "Bytes per message.");
  public static final Setting<PublisherKind> VIA =
      Setting.of(
          "via",
          ValueTypes.choice(PublisherKind.OF_BUILT_IN_NODE),
          "redis",
          "Publish straight to Redis, through the nodes' sockets, or to both channel and stream.");
  public static final Setting<Retry> RETRY =
      Setting.of(
          "retry",
          ValueTypes.choice(Retry.class),
          "never",
          "What follows a publish that Redis does not answer.");

  static final SettingsSection SECTION =
      new SettingsSection(
          "load",
          List.of(
              CLIENTS,
              ROOMS,
              ROOMS_PER_CLIENT,
              SIZE_SKEW,
              STAY,
              JOIN_AT,
              TOPICS,
              SKEW,
              PUBLISHERS,
              RATE,
              ARRIVALS,
              BURST,
              PAYLOAD,
              VIA,
              RETRY));

  private LoadSection() {}

  public static TrafficShape traffic(SettingValues values) {
    Duration length = values.get(TopLevelSection.WARMUP).plus(values.get(TopLevelSection.DURATION));
    return new TrafficShape(
        values.get(ROOMS),
        values.get(SKEW),
        values.get(PUBLISHERS),
        values.get(RATE),
        values.get(ARRIVALS),
        values.get(BURST),
        length);
  }

  public static Population population(SettingValues values) {
    return new Population(
        values.get(CLIENTS),
        values.get(ROOMS),
        values.get(ROOMS_PER_CLIENT),
        values.get(SIZE_SKEW),
        values.find(STAY),
        values
            .find(JOIN_AT)
            .map(
                time ->
                    values
                        .get(TopLevelSection.WARMUP)
                        .plus(time.resolve(values.get(TopLevelSection.DURATION)))));
  }

  /** Returns the expected number of subscriptions in the largest shard. */
  public static long subscriptionsPerShard(SettingValues values, int shards) {
    return (long) Math.ceil(population(values).subscriptions(traffic(values).length()) / shards);
  }

  /** Returns the highest rate allowed for a run of this length. */
  public static double highestRate(SettingValues values) {
    return Math.min(MAX_RATE, Math.floor(MAX_MESSAGES * 1e3 / traffic(values).length().toMillis()));
  }

  /** Returns the rooms' names, each ending in {@code suffix}. */
  public static List<String> rooms(SettingValues values, String suffix) {
    List<String> topics = values.get(TOPICS);
    return IntStream.range(0, values.get(ROOMS))
        .mapToObj(i -> topics.get(i % topics.size()) + "-" + (i + 1) + suffix)
        .toList();
  }

  public static String topicOf(String room) {
    return room.substring(0, room.lastIndexOf('-'));
  }

  /** Returns warnings about values that are valid, but probably unintended. */
  public static List<String> warnings(SettingValues values) {
    List<String> warnings = new ArrayList<>();
    List<String> rooms = rooms(values, "");
    if ((long) values.get(CLIENTS) * values.get(ROOMS_PER_CLIENT) < rooms.size()) {
      warnings.add("there are fewer clients than rooms, so some messages go to empty rooms");
    }
    long streamBytes = rooms.size() * EMPTY_STREAM_BYTES;
    if (values.get(TopLevelSection.STRATEGY).usesStream()
        && streamBytes > values.get(RedisSection.MAXMEMORY)) {
      warnings.add(
          "a stream for each room takes at least %d MB in Redis, which is more than redis.maxmemory"
              .formatted(streamBytes >> 20));
    }
    if (!values.get(ARRIVALS).isBursty()
        && !values.get(BURST).equals(SettingValues.NONE.get(BURST))) {
      warnings.add("burst has no effect without \"arrivals: bursty\"");
    }
    values.get(NodeSection.ROUTES).stream()
        .filter(route -> rooms.stream().noneMatch(route::matches))
        .forEach(
            route ->
                warnings.add(
                    "the route "
                        + route
                        + " matches no room; they have names like "
                        + rooms.get(0)));
    return warnings;
  }

  /** Returns the number of clients in the largest shard. */
  public static int clientsPerShard(SettingValues values, int shards) {
    return (values.get(CLIENTS) + shards - 1) / shards;
  }

  /** Rejects a load that cannot be split over this number of shards. */
  public static void checkSharding(SettingValues values, int shards) {
    long clients = clientsPerShard(values, shards);
    if (shards > values.get(CLIENTS)) {
      throw values.error("there are fewer clients than shards", CLIENTS);
    }
    if (clients > MAX_CLIENTS_PER_PROCESS) {
      throw values.error(
          "one process holds "
              + MAX_CLIENTS_PER_PROCESS
              + " clients at most; split them with run --shards",
          CLIENTS);
    }
    long subscriptions = subscriptionsPerShard(values, shards);
    if (subscriptions > MAX_SUBSCRIPTIONS_PER_PROCESS) {
      throw values.error(
          "one process holds "
              + MAX_SUBSCRIPTIONS_PER_PROCESS
              + " subscriptions at most, and would have "
              + subscriptions
              + "; split them with run --shards",
          ROOMS_PER_CLIENT,
          STAY);
    }
    if (subscriptions * values.get(PUBLISHERS) > MAX_CLIENT_TRACKS) {
      throw values.error(
          (subscriptions > clients ? "subscriptions" : "clients")
              + " times publishers must be "
              + MAX_CLIENT_TRACKS
              + " at most in one process",
          PUBLISHERS);
    }
  }

  /** Rejects values that are valid one by one, but not in combination. */
  public static void check(SettingValues values) {
    long messages = traffic(values).messages();
    long publishers = values.get(PUBLISHERS);
    if (messages > MAX_MESSAGES) {
      throw values.error(
          "rate and duration make "
              + messages
              + " messages; a run holds "
              + MAX_MESSAGES
              + " at most",
          RATE,
          TopLevelSection.DURATION);
    }

    if (values.get(ROOMS) * publishers > MAX_ROOM_TRACKS) {
      throw values.error(
          "rooms times publishers must be " + MAX_ROOM_TRACKS + " at most", PUBLISHERS);
    }
    checkPopulation(values);
    if (values.get(TOPICS).isEmpty()) {
      throw values.error("topics has no value", TOPICS);
    }
    if (values.get(VIA) == PublisherKind.DUAL && !values.get(NodeSection.ROUTES).isEmpty()) {
      throw values.error("\"via: dual\" cannot be combined with routes", VIA);
    }
  }

  private static void checkPopulation(SettingValues values) {
    Population population = population(values);
    if (population.roomsPerClient() > population.rooms()) {
      throw values.error(
          "rooms-per-client is more than the " + population.rooms() + " rooms",
          ROOMS_PER_CLIENT,
          ROOMS);
    }
    if (population.stay().isPresent() && population.roomsPerClient() == population.rooms()) {
      throw values.error(
          "every client is in every room, so there is none to move to; add rooms, or leave stay out",
          STAY);
    }
    if (population
        .joinAt()
        .filter(time -> time.compareTo(traffic(values).length()) >= 0)
        .isPresent()) {
      throw values.error("join-at is not before the end of the run", JOIN_AT);
    }
    long subscriptions = subscriptionsPerShard(values, 1);
    if (subscriptions > MAX_SUBSCRIPTIONS) {
      throw values.error(
          "clients, rooms-per-client and stay make about "
              + subscriptions
              + " subscriptions; a run holds "
              + MAX_SUBSCRIPTIONS
              + " at most",
          ROOMS_PER_CLIENT,
          STAY);
    }
  }
}
