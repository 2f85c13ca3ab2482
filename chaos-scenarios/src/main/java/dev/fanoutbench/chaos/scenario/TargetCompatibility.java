package dev.fanoutbench.chaos.scenario;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.ParameterGrid;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.fault.FaultRequirements.Control;
import dev.fanoutbench.chaos.fault.ScheduledFault;
import dev.fanoutbench.chaos.settings.BalancerSection;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.NodeSection;
import dev.fanoutbench.chaos.settings.ReconnectSection;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.checker.plan.Population;
import dev.fanoutbench.infra.network.NetworkHop;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.ClientProgram;
import dev.fanoutbench.loadgen.protocol.TokenSource;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.testbed.external.TargetNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides which settings and faults of a scenario an external target supports. */
record TargetCompatibility(TargetSpec target) {
  /** The settings that apply only to the built-in node and its publishers. */
  static final List<Setting<?>> BUILT_IN_ONLY =
      Stream.<Setting<?>>concat(
              Stream.of(
                  TopLevelSection.STRATEGY,
                  TopLevelSection.DRIVER,
                  TopLevelSection.SOCKETS,
                  LoadSection.VIA,
                  LoadSection.RETRY,
                  ReconnectSection.REWIND),
              NodeSection.SECTION.settings().stream())
          .toList();

  /** Returns the settings that have no effect on the target. */
  List<Setting<?>> ignoredSettings() {
    return BUILT_IN_ONLY.stream()
        .filter(setting -> !setting.equals(NodeSection.MAXLEN) || !target.usesMaxlen())
        .toList();
  }

  /** Returns the grid without the settings whose sweep would make identical variants. */
  ParameterGrid narrow(ParameterGrid grid) {
    ParameterGrid narrowed = grid.without(ignoredSettings());
    return target.nodes() instanceof TargetNodes.Running running
        ? narrowed.overriddenBy(
            ParameterGrid.of(TopLevelSection.NODES, running.urls().size(), target.name()))
        : narrowed;
  }

  /** Returns a warning for each way in which the run on this target differs from the scenario. */
  List<String> warnings(ParameterGrid grid, List<ScheduledFault> faults) {
    List<String> warnings = new ArrayList<>();
    for (Setting<?> setting :
        List.of(
            NodeSection.MAXLEN,
            NodeSection.MAX_AGE,
            NodeSection.DRAIN,
            LoadSection.VIA,
            LoadSection.RETRY)) {
      if (grid.given().containsKey(setting) && ignoredSettings().contains(setting)) {
        warnings.add("the scenario's \"" + setting.name() + "\" does not reach this target");
      }
    }
    if (target.nodes() instanceof TargetNodes.Running running
        && running.kill().isEmpty()
        && faults.stream()
            .anyMatch(
                scheduled -> scheduled.fault().requirements().controls().contains(Control.KILL))) {
      warnings.add(
          "there is no \"kill\" command, so kill-node runs \"stop\", which may be gentler");
    }
    if (target.clientConfig().program().isPresent()
        && ReconnectSection.SECTION.settings().stream().anyMatch(grid.given()::containsKey)) {
      warnings.add(
          "the scenario's \"reconnect\" settings apply only if the client program follows them");
    }
    return warnings;
  }

  /** Rejects a variant that cannot run on the target. */
  void check(Variant variant) {
    SettingValues values = variant.values();
    if (values.get(LoadSection.ROOMS) > 1 && !target.supportsRooms()) {
      throw values.error(
          target.name()
              + " has no {room} in its URL, headers or join, and so one room: use --rooms 1",
          LoadSection.ROOMS);
    }
    checkPopulation(values);
    checkTokens(values);
    checkBalancer(values);
    for (ScheduledFault scheduled : variant.faults()) {
      Optional<String> obstacle = whyUnsupported(scheduled.fault().requirements());
      if (obstacle.isPresent()) {
        throw new BadInputException(
            scheduled.place(),
            scheduled.name() + " cannot be played on " + target.name() + ": " + obstacle.get());
      }
    }
    if (target.nodes() instanceof TargetNodes.Running || !target.sharesRedis()) {
      String reason =
          target.nodes() instanceof TargetNodes.Running ? "has its own Redis" : "uses no Redis";
      for (Setting<?> setting : RedisSection.SECTION.settings()) {
        if (!values.find(setting).equals(SettingValues.NONE.find(setting))) {
          throw values.error(
              setting.name() + " cannot be set for " + target.name() + ", which " + reason,
              setting);
        }
      }
    }
  }

  /** Rejects joins and leaves on a target whose connections are each tied to one room. */
  private void checkPopulation(SettingValues values) {
    Population population = LoadSection.population(values);
    Optional<String> obstacle = target.whyOneRoom(population.stay().isPresent());
    if (population.sharesConnections() && obstacle.isPresent()) {
      throw values.error(
          "rooms-per-client, stay and join-at cannot be played on "
              + target.name()
              + ": "
              + obstacle.get(),
          LoadSection.ROOMS_PER_CLIENT,
          LoadSection.STAY,
          LoadSection.JOIN_AT);
    }
  }

  private void checkBalancer(SettingValues values) {
    Optional<String> obstacle =
        BalancerSection.isUsed(values)
            ? whyUnsupported(FaultRequirements.proxyOn(NetworkHop.CLIENT_NODE))
            : Optional.empty();
    if (obstacle.isEmpty() && values.get(BalancerSection.TLS)) {
      if (target.clientConfig().program().isPresent()) {
        obstacle = Optional.of("its client program would not trust the balancer's certificate");
      } else if (urls().anyMatch(url -> url.text().matches("(?is)(wss|https)://.*"))) {
        obstacle = Optional.of("it has TLS of its own; leave \"tls\" out");
      }
    }
    if (obstacle.isPresent()) {
      throw values.error(
          "this balancer cannot stand in front of " + target.name() + ": " + obstacle.get(),
          BalancerSection.SECTION.settings().toArray(Setting<?>[]::new));
    }
  }

  private Stream<Template> urls() {
    return target.nodes() instanceof TargetNodes.Running running
        ? running.urls().stream()
        : Stream.of(((TargetNodes.Started) target.nodes()).subscribe());
  }

  /** Rejects a file of tokens that has none for some client or publisher. */
  private void checkTokens(SettingValues values) {
    if (target.clientConfig().tokens().orElse(null) instanceof TokenSource.Listed listed) {
      int clients = values.get(LoadSection.CLIENTS);
      long publishers =
          target.publishConfig().mayUseToken()
              ? (long) values.get(LoadSection.ROOMS) * values.get(LoadSection.PUBLISHERS)
              : 0;
      if (listed.tokens().size() < clients + publishers) {
        throw new BadInputException(
            listed.file().toString(),
            "there are %d tokens, but %d are needed: %d for clients, and %d for publishers in all rooms"
                .formatted(listed.tokens().size(), clients + publishers, clients, publishers));
      }
    }
  }

  private Optional<String> whyUnsupported(FaultRequirements requirements) {
    if (requirements.controls().contains(Control.STRATEGY)) {
      return Optional.of("only a built-in node can change its strategy");
    }
    if (target.nodes() instanceof TargetNodes.Started
        && !target.sharesRedis()
        && (requirements.controlsRedis() || requirements.hops().contains(NetworkHop.NODE_REDIS))) {
      return Optional.of("its file says \"redis: false\"");
    }
    if (requirements.hops().contains(NetworkHop.PUBLISHER_REDIS)
        && !target.publishConfig().usesRedis()) {
      return Optional.of("its publishers have no link to Redis");
    }
    Optional<String> ofProgram =
        target.clientConfig().program().flatMap(program -> whyUnsupported(requirements, program));
    return ofProgram.isEmpty() && target.nodes() instanceof TargetNodes.Running running
        ? whyUnsupported(requirements, running)
        : ofProgram;
  }

  private static Optional<String> whyUnsupported(
      FaultRequirements requirements, ClientProgram program) {
    if (!program.proxied()
        && (requirements.controls().contains(Control.CLIENTS)
            || requirements.hops().contains(NetworkHop.CLIENT_NODE))) {
      return Optional.of("its client program connects to the URL directly, with no proxy between");
    }
    return Optional.of(
            "its client program holds the sockets, so clients can only be dropped all at once;"
                + " use drop-clients with \"share: 100%\", or a fault on the link client-node")
        .filter(cause -> requirements.controls().contains(Control.CLIENT_SOCKETS));
  }

  private static Optional<String> whyUnsupported(
      FaultRequirements requirements, TargetNodes.Running running) {
    Set<Control> controls = requirements.controls();
    if (requirements.controlsRedis() || requirements.hops().contains(NetworkHop.NODE_REDIS)) {
      return Optional.of("the Redis of a running server is out of reach");
    }
    if (running.remote() && !requirements.hops().isEmpty()) {
      return Optional.of("there is no proxy between pods and the server");
    }
    if (controls.contains(Control.PAUSE) || requirements.nodesAdded() > 0) {
      return Optional.of("it needs a server that the harness starts with \"command\"");
    }
    if (running.stop().isEmpty()
        && (controls.contains(Control.STOP)
            || (controls.contains(Control.KILL) && running.kill().isEmpty()))) {
      return Optional.of("its file has no \"stop\" command");
    }
    return Optional.of("its file has no \"start\" command, so a node cannot stay down")
        .filter(cause -> controls.contains(Control.STAY_DOWN) && running.start().isEmpty());
  }
}
