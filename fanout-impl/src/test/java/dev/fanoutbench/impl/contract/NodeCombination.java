package dev.fanoutbench.impl.contract;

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
public record NodeCombination(Strategy strategy, Driver driver, Sockets sockets) {
  private static final String SOURCE = "dev.fanoutbench.impl.contract.NodeCombination#";
  static final String ALL = SOURCE + "all";
  public static final String EACH_STRATEGY = SOURCE + "eachStrategy";
  public static final String EACH_STRATEGY_AND_DRIVER = SOURCE + "eachStrategyAndDriver";
  static final String WITH_STREAM = SOURCE + "withStream";
  static final String RESUMING = SOURCE + "resuming";
  static final String GROUPS = SOURCE + "groups";

  public static NodeCombination of(Strategy strategy) {
    return new NodeCombination(strategy, Driver.LETTUCE, Sockets.NETTY);
  }

  static Stream<NodeCombination> all() {
    return eachStrategyAndDriver().flatMap(each -> Stream.of(Sockets.values()).map(each::on));
  }

  /** Drivers and socket layers take turns. */
  public static Stream<NodeCombination> eachStrategy() {
    List<NodeCombination> both = eachStrategyAndDriver().toList();
    return IntStream.range(0, Strategy.values().length).mapToObj(i -> both.get(2 * i + i % 2));
  }

  /** Socket layers take turns. */
  static Stream<NodeCombination> eachStrategyAndDriver() {
    List<NodeCombination> all = new ArrayList<>();
    for (Strategy strategy : Strategy.values()) {
      for (Driver driver : Driver.values()) {
        all.add(
            new NodeCombination(
                strategy,
                driver,
                all.size() / 3 % 2 == 0 ? Sockets.NETTY : Sockets.JAVA_WEBSOCKET));
      }
    }
    return all.stream();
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
    return strategy == Strategy.STREAMS || strategy == Strategy.HYBRID;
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

  /** As a node process takes it. */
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
