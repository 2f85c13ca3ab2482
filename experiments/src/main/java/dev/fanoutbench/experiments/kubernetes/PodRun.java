package dev.fanoutbench.experiments.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.run.ShardingMode;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.target.TargetFileBundle;
import dev.fanoutbench.loadgen.shard.ShardGroup;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/**
 * A run whose shards are pods. The manifest and the coordinator both use this description.
 *
 * @param name the name of the Job, and of the run's keys in Redis
 * @param waitTimeout how long the pods and the coordinator wait for each other
 */
public record PodRun(
    Scenario scenario, TargetFileBundle target, int shards, String name, Duration waitTimeout) {
  /** Leaves room for a pod's index within the 63 characters of a host name. */
  private static final int MAX_NAME_CHARS = 52;

  private static final Duration MAX_WAIT_TIMEOUT = Duration.ofHours(1);

  public PodRun {
    ShardGroup.checkCount(shards);
    checkName("--name", name);
    if (waitTimeout.toSeconds() < 1 || waitTimeout.compareTo(MAX_WAIT_TIMEOUT) > 0) {
      throw new IllegalArgumentException("--wait takes 1s to " + Units.format(MAX_WAIT_TIMEOUT));
    }
    if (scenario.variants().size() * scenario.repeat() > 1) {
      throw new BadInputException(
          scenario.place(),
          "a Job plays one run, and this makes "
              + scenario.variants().size() * scenario.repeat()
              + "; give each setting one value, and no repeat");
    }
    LoadSection.checkSharding(scenario.variants().get(0).values(), shards);
  }

  public static String nameFor(Scenario scenario) {
    String slug = ResultFolder.slug("fanout-" + scenario.name());
    return ResultFolder.slug(slug.substring(0, Math.min(slug.length(), MAX_NAME_CHARS)));
  }

  static void checkName(String flag, String name) {
    if (name.length() > MAX_NAME_CHARS || !name.matches("[a-z0-9]([a-z0-9-]*[a-z0-9])?")) {
      throw new IllegalArgumentException(
          flag
              + " takes up to "
              + MAX_NAME_CHARS
              + " lower-case letters, digits and inner hyphens");
    }
  }

  public Variant variant() {
    return scenario.variants().get(0);
  }

  public boolean publishesToRedis() {
    return target.target().publishConfig().usesRedis();
  }

  public ShardingMode sharding(String controlUrl) {
    return new ShardingMode.Remote(new ShardGroup(controlUrl, name, shards, plan(), waitTimeout));
  }

  /** Returns a fingerprint of the scenario, the flags and the target file. */
  String plan() {
    return UUID.nameUUIDFromBytes(
            ResultJson.MAPPER
                .valueToTree(List.of(scenario.json(), target.files()))
                .toString()
                .getBytes(UTF_8))
        .toString();
  }
}
