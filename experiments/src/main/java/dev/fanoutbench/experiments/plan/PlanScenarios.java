package dev.fanoutbench.experiments.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.support.Units;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The scenarios that a plan runs. Each is an ordinary scenario, for some strategies or one target.
 *
 * @param strategies empty for a target
 */
record PlanScenarios(
    PlanFile file, Duration retention, List<Strategy> strategies, Optional<TargetSpec> target) {
  static final int NODES = 2;

  /** Each absence in a run. Drops are far more frequent than in the product, to be measurable. */
  static final Duration ABSENCE = Duration.ofSeconds(1);

  /** Clients wait this long after a deploy. The plan's own delay is put in its place afterwards. */
  static final Duration RECONNECT_DELAY = Duration.ofMillis(250);

  static final Duration REPLICA_LAG = Duration.ofMillis(500);
  static final Duration FAILOVER_TIME = Duration.ofMillis(500);
  static final Duration WARMUP = Duration.ofSeconds(2);

  private static final String FLAKY =
      "{fault: flaky-clients, at: 35%%, for: 20%%, every: 4s, away: %s}"
          .formatted(Units.format(ABSENCE));
  private static final String DROP_ALL =
      "{fault: drop-clients, at: 35%%, for: %s}".formatted(Units.format(ABSENCE));
  private static final String DEPLOY = "{fault: stop-node, node: each, at: 62%, over: 32%}";
  private static final String FAILOVER =
      "{fault: fail-over, at: 500ms, lag: %s, rejoin: 0s}".formatted(Units.format(REPLICA_LAG));

  PlanScenarios only(List<Strategy> some) {
    return new PlanScenarios(file, retention, some, target);
  }

  /** Returns a scenario that is calm at first, then drops clients, and then deploys. */
  Scenario ofSize(String name, Load load) throws IOException {
    List<String> faults = new ArrayList<>();
    // Drops are also played where there are none, as they show whether a server replays at all.
    Stream.of(FLAKY, DROP_ALL)
        .filter(fault -> obstacleTo(fault, load).isEmpty())
        .findFirst()
        .ifPresent(faults::add);
    if (file.hasDeploys() && obstacleTo(DEPLOY, load).isEmpty()) {
      faults.add(DEPLOY);
    }
    return scenario(name, load, NODES, WARMUP, "18s", faults, "");
  }

  Scenario ofFailover(String name, Load load) throws IOException {
    String redis =
        "topology: endpoint, old-connections: cut, failover-time: " + Units.format(FAILOVER_TIME);
    return scenario(name, load, NODES, Duration.ofSeconds(1), "4s", List.of(FAILOVER), redis);
  }

  Scenario ofCapacity(String name, Load load) throws IOException {
    return scenario(name, load, 1, Duration.ofSeconds(7), "3s", List.of(), "");
  }

  /** Returns why a cause cannot be played on the target; empty if it can. */
  Optional<String> obstacleTo(Cause cause, Load load) {
    return switch (cause) {
      case DROPS -> obstacleTo(DROP_ALL, load);
      case DEPLOYS -> obstacleTo(DEPLOY, load);
      case FAILOVERS -> failureOf(() -> ofFailover("check", load));
      case NO_FAULT, TRIMMING -> Optional.empty();
    };
  }

  private Optional<String> obstacleTo(String fault, Load load) {
    return failureOf(() -> scenario("check", load, NODES, WARMUP, "18s", List.of(fault), ""));
  }

  private interface Draft {
    Scenario read() throws IOException;
  }

  private static Optional<String> failureOf(Draft draft) {
    try {
      var unused = draft.read();
      return Optional.empty();
    } catch (BadInputException e) {
      return Optional.of(e.reason());
    } catch (IOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private Scenario scenario(
      String name,
      Load load,
      int nodes,
      Duration warmup,
      String duration,
      List<String> faults,
      String redis)
      throws IOException {
    String ofNodes =
        target.isPresent()
            ? ""
            : "strategy: %s\nreconnect: {rewind: near}\nnode: {max-age: %s, heap: %dMB}"
                .formatted(strategies, Units.format(retention), NodeModel.heapMegabytes(load, 1));
    String text =
        String.join(
            "\n",
            "name: " + name,
            "nodes: " + nodes,
            "warmup: " + Units.format(warmup),
            "duration: " + duration,
            "load:",
            "  clients: " + load.clients,
            "  rooms: " + load.rooms,
            "  rooms-per-client: " + load.roomsPerClient,
            "  size-skew: " + number(load.sizeSkew),
            "  skew: " + number(load.skew),
            "  rate: " + number(load.rate),
            "  payload: " + load.payload,
            "  arrivals: poisson",
            "redis: {" + redis + "}",
            "faults: " + faults,
            ofNodes);
    try {
      return ScenarioFile.read("plan", new ByteArrayInputStream(text.getBytes(UTF_8)), Map.of())
          .withTargets(target.stream().toList());
    } catch (BadInputException e) {
      // Its location is a line of this text, which the user has never seen.
      throw new BadInputException(file.name(), e.reason());
    }
  }

  /** Writes four decimals, since a scenario refuses three as a possible group of thousands. */
  private static String number(double value) {
    return String.format(Locale.ROOT, "%.4f", value);
  }
}
