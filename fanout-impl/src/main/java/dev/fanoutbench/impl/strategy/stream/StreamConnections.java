package dev.fanoutbench.impl.strategy.stream;

import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.stream.QueryRunner;

/**
 * The connections that all rooms of {@code streams} or {@code hybrid} share. Each connects when it
 * is first used. They are separate so that a storm of resumes does not hold up connected clients.
 *
 * @param pages reads for rooms in which the node is behind
 * @param replays reads for clients that are behind, and others that can wait
 * @param checks carries the commands of each {@link StreamMonitor}
 */
public record StreamConnections(QueryRunner pages, QueryRunner replays, CommandPipeline checks)
    implements AutoCloseable {
  static final int CHECKS_PER_ROUND_TRIP = 64;

  public static StreamConnections open(RedisClient redis, String name) {
    return new StreamConnections(
        new QueryRunner(redis, name + "-pages"),
        new QueryRunner(redis, name + "-replays"),
        CommandPipeline.forPages(redis, name + "-checks", CHECKS_PER_ROUND_TRIP));
  }

  @Override
  public void close() {
    pages.close();
    replays.close();
    checks.close();
  }
}
