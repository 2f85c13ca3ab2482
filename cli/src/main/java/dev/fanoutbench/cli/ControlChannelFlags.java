package dev.fanoutbench.cli;

import dev.fanoutbench.chaos.run.ShardProgram;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.redis.RedisUrl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The Redis URLs of a run in pods: the target's, and the one that coordinates the shards. The
 * target's is the default for coordination, and is not needed if nothing is published to it.
 */
final class ControlChannelFlags {
  @Option(
      names = "--redis",
      order = 20,
      paramLabel = "URL",
      description =
          "The target's Redis, if messages are published to it. Default: the variable REDIS_URL.")
  private @Nullable String redis = System.getenv(ShardProgram.REDIS_VARIABLE);

  @Option(
      names = "--shard-redis",
      order = 20,
      paramLabel = "URL",
      description =
          "The Redis that coordinates the shards, which no fault may touch. Default: the variable SHARD_REDIS_URL, or --redis.")
  private @Nullable String shardRedis = System.getenv(ShardProgram.CONTROL_URL_VARIABLE);

  String controlUrl() {
    String url = shardRedis == null ? redis : shardRedis;
    if (url == null) {
      throw new IllegalArgumentException(
          "give the Redis that coordinates the shards: --shard-redis URL, or set "
              + ShardProgram.CONTROL_URL_VARIABLE);
    }
    return validate(url);
  }

  String redisUrl(TargetSpec target) {
    if (!target.publishConfig().usesRedis()) {
      return controlUrl();
    }
    if (redis == null) {
      throw new IllegalArgumentException(
          "messages go to the Redis that these servers use: give it with --redis URL, or set "
              + ShardProgram.REDIS_VARIABLE);
    }
    return validate(redis);
  }

  private static String validate(String url) {
    var unused = RedisUrl.parse(url);
    return url.strip();
  }
}
