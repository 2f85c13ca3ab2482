package dev.fanoutbench.contract;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One way to build a node. The constants name sets of them, for {@code @MethodSource}. */
record Combination(Strategy strategy, Driver driver, Sockets sockets) {
  private static final String SOURCE = "dev.fanoutbench.contract.Combination#";
  static final String ALL = SOURCE + "all";
  static final String EACH_STRATEGY = SOURCE + "eachStrategy";
  static final String EACH_STRATEGY_AND_DRIVER = SOURCE + "eachStrategyAndDriver";
  static final String WITH_STREAM = SOURCE + "withStream";
  static final String RESUMING = SOURCE + "resuming";
  static final String GROUPS = SOURCE + "groups";

  static Combination of(Strategy strategy) {
    return new Combination(strategy, Driver.LETTUCE, Sockets.NETTY);
  }

  static Stream<Combination> all() {
    return eachStrategyAndDriver().flatMap(each -> Stream.of(Sockets.values()).map(each::on));
  }

  /** Drivers and socket layers take turns. */
  static Stream<Combination> eachStrategy() {
    List<Combination> both = eachStrategyAndDriver().toList();
    return IntStream.range(0, Strategy.values().length).mapToObj(i -> both.get(2 * i + i % 2));
  }

  /** Socket layers take turns. */
  static Stream<Combination> eachStrategyAndDriver() {
    List<Combination> all = new ArrayList<>();
    for (Strategy strategy : Strategy.values()) {
      for (Driver driver : Driver.values()) {
        all.add(
            new Combination(
                strategy,
                driver,
                all.size() / 3 % 2 == 0 ? Sockets.NETTY : Sockets.JAVA_WEBSOCKET));
      }
    }
    return all.stream();
  }

  static Stream<Combination> withStream() {
    return eachStrategyAndDriver().filter(Combination::hasStream);
  }

  static Stream<Combination> resuming() {
    return eachStrategyAndDriver().filter(Combination::resumes);
  }

  static Stream<Combination> groups() {
    return eachStrategyAndDriver().filter(each -> each.hasStream() && !each.resumes());
  }

  Combination on(Sockets other) {
    return new Combination(strategy, driver, other);
  }

  boolean hasStream() {
    return strategy != Strategy.PUBSUB && strategy != Strategy.PUBSUB_SHARDED;
  }

  boolean resumes() {
    return strategy == Strategy.STREAMS || strategy == Strategy.HYBRID;
  }

  boolean splitsMessagesBetweenNodes() {
    return strategy == Strategy.STREAMS_SHARED_GROUP;
  }

  Backplane backplane(String url) {
    return Backplane.of(url, strategy).withDriver(driver);
  }

  FanoutNode.Builder node(String url) {
    return node(backplane(url));
  }

  FanoutNode.Builder node(Backplane backplane) {
    return FanoutNode.builder(backplane).sockets(sockets);
  }

  /** As a node process takes it. */
  List<String> flags() {
    return List.of(
        "--strategy",
        strategy.toString(),
        "--driver",
        driver.toString(),
        "--sockets",
        sockets.toString());
  }

  @Override
  public String toString() {
    return strategy + " " + driver + " " + sockets;
  }
}
