package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.fault.ScheduledFault;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.NodeSection;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.chaos.settings.WorkloadKind;
import dev.fanoutbench.infra.network.NetworkHop;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.infra.redis.RedisTopology;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.loadgen.publish.PublisherKind;
import dev.fanoutbench.loadgen.target.RedisUse;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.redis.RedisUrl;
import dev.fanoutbench.testbed.external.TargetNodes;
import dev.fanoutbench.testbed.monitor.MachineInfo;
import dev.fanoutbench.testbed.monitor.RedisObserver;
import java.io.IOException;

/** Rejects a scenario that this machine or this Redis cannot run, before anything starts. */
public final class PreflightCheck {

  private PreflightCheck() {}

  public static void check(Scenario scenario, RedisSource redis, ShardingMode sharding)
      throws IOException {
    if (!(sharding instanceof ShardingMode.None)) {
      scenario.checkShardable();
    }
    for (Variant variant : scenario.variants()) {
      variant.target().ifPresent(target -> checkTarget(target, redis));
      if (redis instanceof RedisSource.Url || redis instanceof RedisSource.Image) {
        checkSingleServer(
            variant,
            redis instanceof RedisSource.Url ? "a Redis given by URL" : "a Redis in a container");
      }
      if (redis instanceof RedisSource.Image && variant.waitsForReplicas()) {
        throw new BadInputException(
            scenario.place(),
            variant.name()
                + " needs a replica, which a Redis in a container lacks; give --redis a server program");
      }
      if (redis instanceof RedisSource.Url url && variant.redisUse() != RedisUse.NO) {
        checkExternalRedis(variant, url, scenario.place());
      }

      if (variant.kind() == WorkloadKind.FAN_OUT) {
        LoadSection.checkSharding(variant.values(), sharding.count());
        checkSockets(variant, sharding);
      }
    }
  }

  private static void checkSockets(Variant variant, ShardingMode sharding) throws IOException {
    SettingValues values = variant.values();
    boolean perRoom =
        variant
            .target()
            .map(target -> !target.publishConfig().usesRedis())
            .orElse(values.get(LoadSection.VIA) == PublisherKind.SOCKET);
    long perPublisher = perRoom ? values.get(LoadSection.ROOMS) : 1;
    long sockets =
        values.get(LoadSection.CLIENTS) + perPublisher * values.get(LoadSection.PUBLISHERS);
    long clientSockets = sharding instanceof ShardingMode.Remote ? 0 : sockets / sharding.count();
    long proxySockets =
        variant.requirements().hops().contains(NetworkHop.CLIENT_NODE) ? 2 * sockets : 0;
    MachineInfo.requireDescriptors(
        sharding instanceof ShardingMode.None
            ? clientSockets + proxySockets
            : Math.max(clientSockets, proxySockets));
  }

  private static void checkTarget(TargetSpec target, RedisSource redis) {
    if (target.nodes() instanceof TargetNodes.Started started) {
      if (redis instanceof RedisSource.Url url
          && RedisUrl.parse(url.text()).access().password() != null
          && started.command().stream().anyMatch(word -> word.uses(Placeholders.REDIS_URL))) {
        throw new BadInputException(
            target.name(),
            "{redis_url} would put Redis's password on a command line; read REDIS_URL from the environment, or use env or files");
      }
    } else if (target.publishConfig().usesRedis() && !(redis instanceof RedisSource.Url)) {
      throw new BadInputException(
          target.name(),
          "messages go to the Redis that these servers use: give it with --redis URL");
    }
  }

  private static void checkSingleServer(Variant variant, String redisKind) {
    String advice = " on " + redisKind + "; leave --redis out, or give it a server program";
    for (ScheduledFault scheduled : variant.faults()) {
      if (scheduled.fault().requirements().controlsRedis()) {
        throw new BadInputException(
            scheduled.place(), scheduled.name() + " touches the server, and is refused" + advice);
      }
    }
    if (variant.values().get(RedisSection.TOPOLOGY) != RedisTopology.STANDALONE) {
      throw variant.values().error("a topology cannot be started" + advice, RedisSection.TOPOLOGY);
    }
  }

  private static void checkExternalRedis(Variant variant, RedisSource.Url url, String place)
      throws IOException {
    for (Setting<?> setting : RedisSection.SERVER_SETTINGS) {
      if (variant.values().has(setting)) {
        throw variant
            .values()
            .error(
                setting.name()
                    + " would reconfigure a Redis given by URL; remove it, or leave --redis out",
                setting);
      }
    }
    RedisUrl parsed = RedisUrl.parse(url.text());
    try (RedisObserver observer = new RedisObserver(url.text())) {
      if (variant.proxiesRedis()
          && (observer.isCluster() || parsed.master() != null || parsed.access().trust() != null)) {
        throw new BadInputException(
            place,
            "round-trip and faults on links to Redis need a standalone Redis without TLS, if it is given by URL");
      }
      int replicas = variant.values().get(NodeSection.REPLICAS);
      if (variant.waitsForReplicas() && !observer.hasReplicas(replicas)) {
        throw new BadInputException(
            place,
            "%s needs %d %s of each master, and the Redis at %s has fewer"
                .formatted(
                    variant.name(), replicas, replicas == 1 ? "replica" : "replicas", parsed));
      }
    }
  }
}
