package dev.fanoutbench.impl.contract;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.testing.TestTier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A strategy, driver and socket layer. The constants name sets for {@code @MethodSource}. */
public record NodeCombination(Strategy strategy, Driver driver, Sockets sockets) {
  private static final String SOURCE = "dev.fanoutbench.impl.contract.NodeCombination#";
  public static final String EACH_STRATEGY = SOURCE + "eachStrategy";
  public static final String EACH_STRATEGY_AND_DRIVER = SOURCE + "eachStrategyAndDriver";
  static final String WITH_STREAM = SOURCE + "withStream";
  static final String RESUMING = SOURCE + "resuming";
  static final String ALL_AND_REPLICATED = SOURCE + "allAndReplicated";
  static final String RESUMING_AND_REPLICATED = SOURCE + "resumingAndReplicated";
  static final String GROUPS = SOURCE + "groups";

  public static NodeCombination of(Strategy strategy) {
    return new NodeCombination(strategy, Driver.LETTUCE, Sockets.NETTY);
  }

  /** Returns the whole matrix in the long tier, and {@link #eachStrategy} otherwise. */
  static Stream<NodeCombination> all() {
    if (!TestTier.LONG) {
      return eachStrategy();
    }
    List<NodeCombination> all = new ArrayList<>();
    for (Strategy strategy : withoutReplicas().toList()) {
      for (Driver driver : Driver.values()) {
        for (Sockets sockets : Sockets.values()) {
          all.add(new NodeCombination(strategy, driver, sockets));
        }
      }
    }
    return all.stream();
  }

  /**
   * Returns one combination per strategy. Each driver meets each socket layer, and each family of
   * strategies (Pub/Sub, resuming, groups) meets both drivers and both socket layers.
   */
  public static Stream<NodeCombination> eachStrategy() {
    return withoutReplicas().map(NodeCombination::covering);
  }

  /** Adds {@code streams-replicated}, for tests on the shared Redis, which has a replica. */
  static Stream<NodeCombination> allAndReplicated() {
    return Stream.concat(all(), replicated());
  }

  static Stream<NodeCombination> resumingAndReplicated() {
    return Stream.concat(resuming(), replicated());
  }

  private static Stream<NodeCombination> replicated() {
    return Stream.of(Driver.values())
        .map(driver -> new NodeCombination(Strategy.STREAMS_REPLICATED, driver, Sockets.NETTY));
  }

  private static Stream<Strategy> withoutReplicas() {
    return Stream.of(Strategy.values()).filter(strategy -> !strategy.needsReplicas());
  }

  private static NodeCombination covering(Strategy strategy) {
    return switch (strategy) {
      case PUBSUB, STREAMS_SHARED_GROUP ->
          new NodeCombination(strategy, Driver.LETTUCE, Sockets.NETTY);
      case PUBSUB_SHARDED, STREAMS_GROUP ->
          new NodeCombination(strategy, Driver.JEDIS, Sockets.JAVA_WEBSOCKET);
      case STREAMS -> new NodeCombination(strategy, Driver.LETTUCE, Sockets.JAVA_WEBSOCKET);
      case HYBRID, STREAMS_REPLICATED -> new NodeCombination(strategy, Driver.JEDIS, Sockets.NETTY);
    };
  }

  /** Returns {@link #all} with one socket layer for each pair of strategy and driver. */
  static Stream<NodeCombination> eachStrategyAndDriver() {
    return all()
        .filter(
            each -> {
              NodeCombination covering = covering(each.strategy);
              return (each.driver == covering.driver) == (each.sockets == covering.sockets);
            });
  }

  static Stream<NodeCombination> withStream() {
    return eachStrategyAndDriver().filter(NodeCombination::hasStream);
  }

  static Stream<NodeCombination> resuming() {
    return eachStrategyAndDriver().filter(NodeCombination::resumes);
  }

  static Stream<NodeCombination> groups() {
    return eachStrategyAndDriver().filter(each -> each.hasStream() && !each.resumes());
  }

  NodeCombination on(Sockets other) {
    return new NodeCombination(strategy, driver, other);
  }

  boolean hasStream() {
    return strategy != Strategy.PUBSUB && strategy != Strategy.PUBSUB_SHARDED;
  }

  public boolean resumes() {
    return strategy == Strategy.STREAMS
        || strategy == Strategy.HYBRID
        || strategy == Strategy.STREAMS_REPLICATED;
  }

  boolean splitsMessagesBetweenNodes() {
    return strategy == Strategy.STREAMS_SHARED_GROUP;
  }

  public Backplane backplane(String url) {
    return Backplane.of(url, strategy).withDriver(driver);
  }

  public FanoutNode.Builder node(String url) {
    return node(backplane(url));
  }

  public FanoutNode.Builder node(Backplane backplane) {
    return FanoutNode.builder(backplane).sockets(sockets);
  }

  /** Returns the command-line flags that select this combination. */
  public List<String> flags() {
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
