package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.Retention;
import dev.fanoutbench.impl.api.Retry;
import dev.fanoutbench.impl.api.Route;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** How the nodes of one run are started. */
public record NodeSettings(
    Strategy strategy,
    Driver driver,
    Sockets sockets,
    List<Route> routes,
    Retention retention,
    Retry retry,
    int count,
    Duration block,
    Duration claimIdle,
    long clientBufferBytes,
    int heapMegabytes,
    int replicas,
    Duration drain) {
  private static final Duration POLL = Duration.ofSeconds(1);

  public NodeSettings withStrategy(Strategy other) {
    return new NodeSettings(
        other,
        driver,
        sockets,
        routes,
        retention,
        retry,
        count,
        block,
        claimIdle,
        clientBufferBytes,
        heapMegabytes,
        replicas,
        drain);
  }

  /** Returns how long a node may delay a room's message and still deliver it. */
  public Duration maxDeliveryDelay(String room) {
    // An entry must first be idle for claimIdle, and then wait for the next round of claims.
    Duration claim = strategyFor(room).usesGroup() ? claimIdle.multipliedBy(2) : Duration.ZERO;
    return Collections.max(
        List.of(POLL, claim, strategyFor(room).usesStream() ? block : Duration.ZERO));
  }

  /** Returns the backplane through which a publisher reaches nodes with these settings. */
  public Backplane backplane(String redisUrl) {
    Backplane backplane =
        Backplane.of(redisUrl, strategy)
            .withDriver(driver)
            .withRetention(retention)
            .withRetry(retry)
            .withReplicas(replicas);
    for (Route route : routes) {
      backplane = backplane.withRoute(route);
    }
    return backplane;
  }

  public boolean needsReplicas() {
    return strategy.needsReplicas()
        || routes.stream().anyMatch(route -> route.strategy().needsReplicas());
  }

  List<String> flags() {
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--strategy=" + strategy,
                "--driver=" + driver,
                "--sockets=" + sockets,
                "--retry=" + retry,
                "--count=" + count,
                "--block=" + Units.format(block),
                "--claim-idle=" + Units.format(claimIdle),
                "--client-buffer=" + clientBufferBytes));
    // These two are left out where they can be, since a gate also starts builds that lack them.
    if (needsReplicas()) {
      flags.add("--replicas=" + replicas);
    }
    if (!drain.isZero()) {
      flags.add("--drain=" + Units.format(drain));
    }
    routes.forEach(route -> flags.add("--route=" + route));
    if (retention instanceof Retention.ByLength length) {
      flags.add("--maxlen=" + length.entries());
    } else if (retention instanceof Retention.ByAge age) {
      flags.add("--max-age=" + Units.format(age.age()));
    }
    return flags;
  }

  public Strategy strategyFor(String room) {
    return routes.stream()
        .filter(route -> route.matches(room))
        .map(Route::strategy)
        .findFirst()
        .orElse(strategy);
  }
}
