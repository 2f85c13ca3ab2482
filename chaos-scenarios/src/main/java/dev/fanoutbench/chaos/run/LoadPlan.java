package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.settings.BalancerSection;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.NodeSection;
import dev.fanoutbench.chaos.settings.ReconnectSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.run.LocalLoadGenerator;
import dev.fanoutbench.loadgen.shard.ShardConfig;
import dev.fanoutbench.loadgen.target.BuiltInTarget;
import dev.fanoutbench.loadgen.target.ExternalTarget;
import dev.fanoutbench.loadgen.target.Target;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.fleet.ProgramBuild;
import dev.fanoutbench.testbed.payload.Marker;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunContext;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The load of one run, which is identical in the coordinator and in every shard.
 *
 * @param roomSuffix the suffix of every room's name
 * @param marker the number that identifies this run in each message
 * @param tracedClients the number of clients that save all that they send and receive
 */
record LoadPlan(
    SettingValues values,
    Target target,
    long seed,
    String roomSuffix,
    int marker,
    int tracedClients) {
  /** Returns the server that a target file describes, or else the built-in node of a build. */
  static Target targetOf(
      Optional<TargetSpec> spec, SettingValues values, ProgramBuild build, String roomSuffix) {
    return spec.isPresent()
        ? new ExternalTarget(spec.get(), values.get(NodeSection.MAXLEN))
        : new BuiltInTarget(
            build,
            NodeSection.nodeSettings(values, roomSuffix),
            values.get(LoadSection.VIA),
            values.get(ReconnectSection.REWIND) == ReconnectSection.Rewind.NEAR);
  }

  /** Rebuilds the plan from the configuration that a shard gets from its coordinator. */
  static LoadPlan of(ShardConfig config, Optional<TargetSpec> target) throws IOException {
    SettingValues values = ScenarioFile.values(config.settings());
    return new LoadPlan(
        values,
        targetOf(target, values, ProgramBuild.CURRENT, config.roomSuffix()),
        config.seed(),
        config.roomSuffix(),
        config.marker(),
        config.traced());
  }

  ShardConfig config(LoadContext context) {
    return new ShardConfig(
        ScenarioFile.json(values),
        seed,
        roomSuffix,
        marker,
        tracedClients,
        ShardConfig.fingerprintOf(context));
  }

  List<String> rooms() {
    return LoadSection.rooms(values, roomSuffix);
  }

  int clients() {
    return values.get(LoadSection.CLIENTS);
  }

  int payloadBytes() {
    return values.get(LoadSection.PAYLOAD).intValue();
  }

  /** Builds the load context for one shard. Pass shard 0 of 1 for an unsharded run. */
  LoadContext context(
      Supplier<List<NodeEndpoint>> liveNodes, int shard, int shards, String redisUrl) {
    Schedule schedule = Schedule.of(LoadSection.traffic(values), seed);
    Subscriptions subscriptions =
        Subscriptions.of(LoadSection.population(values), schedule.lengthNanos(), seed);
    List<String> rooms = rooms();
    return new LoadContext(
        rooms,
        subscriptions,
        target.quiet(rooms),
        liveNodes,
        values.get(BalancerSection.TLS)
            ? target.clientConfig().withTlsProxy()
            : target.clientConfig(),
        ReconnectSection.reconnect(values),
        new ShardAssignment.Slice(ShardAssignment.of(schedule, subscriptions, shards, seed), shard),
        new Marker(marker, payloadBytes()),
        new RunContext(schedule, new RunClock(), new RunWarnings(target.secrets(redisUrl)::mask)));
  }

  /** Starts connecting the clients. {@code redisUrl} is the URL that publishers use. */
  LocalLoadGenerator start(LoadContext context, String redisUrl, Path logs)
      throws IOException, InterruptedException {
    return new LocalLoadGenerator(
        context,
        target.publishers(context, redisUrl, seed),
        clients(),
        tracedClients,
        values.get(TopLevelSection.WARMUP),
        seed,
        logs);
  }
}
