package dev.fanoutbench.impl.api;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.core.MessageSource;
import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.core.RoomSubscription;
import dev.fanoutbench.impl.strategy.ReadOptions;
import dev.fanoutbench.impl.strategy.RoomPublisher;
import dev.fanoutbench.impl.strategy.Trimming;
import dev.fanoutbench.redis.Confirmation;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisUrl;
import dev.fanoutbench.redis.ReplicaMonitor;
import dev.fanoutbench.redis.driver.RedisDriver;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The Redis deployment that carries messages between nodes, with the strategy, driver, retention
 * and retry policy to use on it. Nodes and publishers must agree on each room's strategy.
 * Immutable; {@link #toString()} never shows a password.
 */
public final class Backplane {
  public static final long DEFAULT_MAXLEN = 10_000;

  private final RedisUrl url;
  private final Strategy strategy;
  private final List<Route> routes;
  private final Driver driver;
  private final Retention retention;
  private final Retry retry;
  private final int replicas;

  private Backplane(
      RedisUrl url,
      Strategy strategy,
      List<Route> routes,
      Driver driver,
      Retention retention,
      Retry retry,
      int replicas) {
    this.url = url;
    this.strategy = strategy;
    this.routes = routes;
    this.driver = driver;
    this.retention = retention;
    this.retry = retry;
    this.replicas = replicas;
  }

  /**
   * Returns a backplane that uses Lettuce, keeps about {@value #DEFAULT_MAXLEN} entries per room
   * and does not retry.
   *
   * @throws IllegalArgumentException if the URL is not a valid Redis URL
   */
  public static Backplane of(String redisUrl, Strategy strategy) {
    Retention retention = new Retention.ByLength(DEFAULT_MAXLEN);
    return new Backplane(
        RedisUrl.parse(redisUrl), strategy, List.of(), Driver.LETTUCE, retention, Retry.NEVER, 1);
  }

  /** Returns a copy with this route added last. A room uses the first route that matches it. */
  public Backplane withRoute(Route route) {
    List<Route> more = Stream.concat(routes.stream(), Stream.of(route)).toList();
    return new Backplane(url, strategy, more, driver, retention, retry, replicas);
  }

  public Backplane withDriver(Driver driver) {
    return new Backplane(url, strategy, routes, driver, retention, retry, replicas);
  }

  public Backplane withRetention(Retention retention) {
    return new Backplane(url, strategy, routes, driver, retention, retry, replicas);
  }

  public Backplane withRetry(Retry retry) {
    return new Backplane(url, strategy, routes, driver, retention, retry, replicas);
  }

  /**
   * Returns a copy on which {@link Strategy#STREAMS_REPLICATED} waits for this many replicas of a
   * room's master. The default is 1. Other strategies never wait.
   *
   * @throws IllegalArgumentException unless the number is from 1 to 16
   */
  public Backplane withReplicas(int replicas) {
    if (replicas < 1 || replicas > Confirmation.MAX_REPLICAS) {
      throw new IllegalArgumentException("replicas must be from 1 to " + Confirmation.MAX_REPLICAS);
    }
    return new Backplane(url, strategy, routes, driver, retention, retry, replicas);
  }

  public Strategy strategyFor(String room) {
    for (Route route : routes) {
      if (route.matches(room)) {
        return route.strategy();
      }
    }
    return strategy;
  }

  @Override
  public String toString() {
    return strategy + (routes.isEmpty() ? "" : " " + routes) + " on " + url + " through " + driver;
  }

  RedisClient connect(Runnable onReconnect) throws IOException {
    RedisClient redis =
        RedisClient.connect(url, RedisDriver.valueOf(driver.name()).connector(), onReconnect);
    if (strategies().anyMatch(each -> Implementations.method(each).usesChannel())) {
      redis.warnIfChannelsAreShared();
    }
    return redis;
  }

  boolean usesStreams() {
    return strategies().anyMatch(Strategy::usesStream);
  }

  RoomPublisher publisher(RedisClient redis) {
    return new RoomPublisher(
        redis,
        room -> Implementations.method(strategyFor(room)),
        retention instanceof Retention.ByAge byAge
            ? Trimming.byAge(byAge.age())
            : Trimming.byLength(((Retention.ByLength) retention).entries()),
        replicas,
        retry != Retry.NEVER,
        retry == Retry.DEDUPLICATED);
  }

  /** Starts to watch the masters' replicas, if a strategy needs them. */
  Optional<ReplicaMonitor> monitorReplicas(RedisClient redis) {
    return strategies().anyMatch(Strategy::needsReplicas)
        ? Optional.of(new ReplicaMonitor(redis, replicas))
        : Optional.empty();
  }

  MessageSource source(RedisClient redis, ReadOptions options, NodeMetrics metrics) {
    Map<Strategy, MessageSource> sources = new EnumMap<>(Strategy.class);
    strategies()
        .forEach(
            each ->
                sources.put(each, Implementations.source(each, redis, options, replicas, metrics)));
    return new MessageSource() {
      @Override
      public RoomSubscription open(RoomListener room) {
        return requireNonNull(sources.get(strategyFor(room.name()))).open(room);
      }

      @Override
      public CompletableFuture<?> connect() {
        return CompletableFuture.allOf(
            sources.values().stream()
                .map(MessageSource::connect)
                .toArray(CompletableFuture[]::new));
      }

      @Override
      public void close() {
        sources.values().forEach(MessageSource::close);
      }
    };
  }

  private Stream<Strategy> strategies() {
    return Stream.concat(Stream.of(strategy), routes.stream().map(Route::strategy)).distinct();
  }
}
