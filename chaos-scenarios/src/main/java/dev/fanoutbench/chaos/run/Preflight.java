package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.fault.Cue;
import dev.fanoutbench.chaos.file.BadInput;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.Kind;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.impl.redis.RedisUrl;
import dev.fanoutbench.testbed.network.Hop;
import dev.fanoutbench.testbed.protocol.Words;
import dev.fanoutbench.testbed.redis.RedisSource;
import dev.fanoutbench.testbed.redis.Topology;
import dev.fanoutbench.testbed.targets.Target;
import dev.fanoutbench.testbed.watch.Machine;
import dev.fanoutbench.testbed.watch.RedisView;
import java.io.IOException;

/** Refuses, before anything starts, what this machine or this Redis cannot play. */
public final class Preflight {

  private Preflight() {}

  public static void check(Scenario scenario, RedisSource redis, Sharding sharding)
      throws IOException {
    if (!(sharding instanceof Sharding.None)) {
      scenario.checkShardable();
    }
    for (Variant variant : scenario.variants()) {
      variant.target().ifPresent(target -> checkTarget(target, redis));
      if (!(redis instanceof RedisSource.Binary)) {
        checkSingleServer(
            variant,
            redis instanceof RedisSource.Url ? "a Redis given by URL" : "a Redis in a container");
      }
      if (redis instanceof RedisSource.Url url) {
        checkForeign(variant, url, scenario.place());
      }

      if (variant.kind() == Kind.FAN_OUT) {
        LoadSection.checkShare(variant.values(), sharding.count());
        checkSockets(variant, sharding);
      }
    }
  }

  private static void checkSockets(Variant variant, Sharding sharding) throws IOException {
    Values values = variant.values();
    boolean perRoom =
        variant
            .target()
            .map(target -> !target.publishing().usesRedis())
            .orElse(values.get(LoadSection.VIA) == LoadSection.Via.SOCKET);
    long perPublisher = perRoom ? values.get(LoadSection.ROOMS) : 1;
    long sockets =
        values.get(LoadSection.CLIENTS) + perPublisher * values.get(LoadSection.PUBLISHERS);
    long own = sharding instanceof Sharding.Remote ? 0 : sockets / sharding.count();
    long ofProxies = variant.needs().hops().contains(Hop.CLIENT_NODE) ? 2 * sockets : 0;
    Machine.requireDescriptors(
        sharding instanceof Sharding.None ? own + ofProxies : Math.max(own, ofProxies));
  }

  private static void checkTarget(Target target, RedisSource redis) {
    if (target.nodes() instanceof Target.Started started) {
      if (redis instanceof RedisSource.Url url
          && RedisUrl.parse(url.text()).access().password() != null
          && started.command().stream().anyMatch(word -> word.uses(Words.REDIS_URL))) {
        throw new BadInput(
            target.name(),
            "{redis_url} would put Redis's password on a command line; read REDIS_URL from the environment, or use env or files");
      }
    } else if (target.publishing().usesRedis() && !(redis instanceof RedisSource.Url)) {
      throw new BadInput(
          target.name(),
          "messages go to the Redis that these servers use: give it with --redis URL");
    }
  }

  private static void checkSingleServer(Variant variant, String what) {
    String advice = " on " + what + "; leave --redis out, or give it a server program";
    for (Cue cue : variant.cues()) {
      if (cue.fault().needs().server()) {
        throw new BadInput(
            cue.place(), cue.name() + " touches the server, and is refused" + advice);
      }
    }
    if (variant.values().get(RedisSection.TOPOLOGY) != Topology.STANDALONE) {
      throw variant.values().error("a topology cannot be started" + advice, RedisSection.TOPOLOGY);
    }
  }

  private static void checkForeign(Variant variant, RedisSource.Url url, String place)
      throws IOException {
    for (Setting<?> setting : RedisSection.OF_THE_SERVER) {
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
    try (RedisView view = new RedisView(url.text())) {
      if (variant.proxiesRedis()
          && (view.isCluster() || parsed.master() != null || parsed.access().trust() != null)) {
        throw new BadInput(
            place, "round-trip and faults on links to Redis need a standalone Redis without TLS");
      }
    }
  }
}
