package dev.fanoutbench.impl.api;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.node.Feed;
import dev.fanoutbench.impl.node.Inlet;
import dev.fanoutbench.impl.node.Metrics;
import dev.fanoutbench.impl.node.Source;
import dev.fanoutbench.impl.process.Drivers;
import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.redis.RedisUrl;
import dev.fanoutbench.impl.strategy.Reading;
import dev.fanoutbench.impl.strategy.Write;
import dev.fanoutbench.impl.strategy.Writer;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The Redis that carries messages between nodes, and how it is used. Nodes and publishers must
 * agree on each room's strategy. Immutable; its text form never shows a password.
 */
public final class Backplane {
  public static final long DEFAULT_MAXLEN = 10_000;

  private final RedisUrl url;
  private final Strategy strategy;
  private final List<Route> routes;
  private final Driver driver;
  private final Retention retention;
  private final Retry retry;

  private Backplane(
      RedisUrl url,
      Strategy strategy,
      List<Route> routes,
      Driver driver,
      Retention retention,
      Retry retry) {
    this.url = url;
    this.strategy = strategy;
    this.routes = routes;
    this.driver = driver;
    this.retention = retention;
    this.retry = retry;
  }

  /**
   * On Lettuce, with about {@value #DEFAULT_MAXLEN} entries kept per room and no retries.
   *
   * @throws IllegalArgumentException if the URL is not one of Redis
   */
  public static Backplane of(String redisUrl, Strategy strategy) {
    Retention retention = new Retention.ByLength(DEFAULT_MAXLEN);
    return new Backplane(
        RedisUrl.parse(redisUrl), strategy, List.of(), Driver.LETTUCE, retention, Retry.NEVER);
  }

  /** Gives some rooms another strategy. The first route that matches a room decides. */
  public Backplane withRoute(Route route) {
    List<Route> more = Stream.concat(routes.stream(), Stream.of(route)).toList();
    return new Backplane(url, strategy, more, driver, retention, retry);
  }

  public Backplane withDriver(Driver driver) {
    return new Backplane(url, strategy, routes, driver, retention, retry);
  }

  public Backplane withRetention(Retention retention) {
    return new Backplane(url, strategy, routes, driver, retention, retry);
  }

  public Backplane withRetry(Retry retry) {
    return new Backplane(url, strategy, routes, driver, retention, retry);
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

  Redis connect(Runnable onReconnect) throws IOException {
    Redis redis = Redis.connect(url, Drivers.connector(driver), onReconnect);
    if (strategies().anyMatch(each -> Registry.write(each) != Write.XADD)) {
      redis.warnIfChannelsAreShared();
    }
    return redis;
  }

  boolean usesStreams() {
    return Stream.concat(Stream.of(strategy), routes.stream().map(Route::strategy))
        .map(Registry::write)
        .anyMatch(write -> write == Write.XADD || write == Write.XADD_AND_NOTIFY);
  }

  Writer writer(Redis redis) {
    return new Writer(redis, room -> Registry.write(strategyFor(room)), retention, retry);
  }

  Source source(Redis redis, Reading reading, Metrics metrics) {
    Map<Strategy, Source> sources = new EnumMap<>(Strategy.class);
    strategies().forEach(each -> sources.put(each, Registry.source(each, redis, reading, metrics)));
    return new Source() {
      @Override
      public Feed open(Inlet room) {
        return requireNonNull(sources.get(strategyFor(room.name()))).open(room);
      }

      @Override
      public void close() {
        sources.values().forEach(Source::close);
      }
    };
  }

  private Stream<Strategy> strategies() {
    return Stream.concat(Stream.of(strategy), routes.stream().map(Route::strategy)).distinct();
  }
}
