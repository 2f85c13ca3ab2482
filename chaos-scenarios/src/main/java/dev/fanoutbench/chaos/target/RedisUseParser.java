package dev.fanoutbench.chaos.target;

import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.loadgen.publish.PublishConfig;
import dev.fanoutbench.loadgen.target.RedisUse;
import dev.fanoutbench.testbed.external.TargetNodes;
import java.util.List;
import java.util.Optional;

/**
 * Decides from a target file's {@code redis} key, and from the rest of it, whether it uses Redis.
 */
final class RedisUseParser {
  private static final String KEY = "redis";
  private static final List<String> PLACEHOLDERS =
      List.of(Placeholders.REDIS_URL, Placeholders.REDIS_HOST, Placeholders.REDIS_PORT);

  private RedisUseParser() {}

  static RedisUse read(MappingFields fields, TargetNodes nodes, PublishConfig publishing) {
    Optional<Boolean> declared = fields.find(KEY, ValueTypes.onOff());
    Optional<String> sign =
        publishing.usesRedis() ? Optional.of("\"publish\" writes to Redis") : placeholderIn(nodes);
    if (sign.isPresent()) {
      if (!declared.orElse(true)) {
        fields.reject("is false, but " + sign.get(), KEY);
      }
      return RedisUse.YES;
    }
    if (nodes instanceof TargetNodes.Running) {
      if (declared.orElse(false)) {
        fields.reject(
            "cannot be true with urls, unless \"publish\" writes to Redis; leave it out", KEY);
      }
      return RedisUse.NO;
    }
    return declared.map(used -> used ? RedisUse.YES : RedisUse.NO).orElse(RedisUse.UNKNOWN);
  }

  private static Optional<String> placeholderIn(TargetNodes nodes) {
    return PLACEHOLDERS.stream()
        .filter(name -> nodes instanceof TargetNodes.Started started && started.uses(name))
        .findFirst()
        .map(name -> "the file uses {" + name + "}");
  }
}
