package dev.fanoutbench.impl.strategy.stream;

import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.Confirmation;
import dev.fanoutbench.redis.KeyTracker;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.stream.PageQuery;
import dev.fanoutbench.redis.stream.QueryRunner;
import java.util.concurrent.CompletableFuture;

/**
 * The connections that all rooms of {@code streams} or {@code hybrid} share. Each connects when it
 * is first used. They are separate so that a burst of resumes does not delay connected clients.
 *
 * @param pages runs reads for rooms in which the node is behind
 * @param replays runs reads for clients that are behind, and other reads that can wait
 * @param checks runs the commands of each {@link StreamMonitor}
 * @param tracker tells the monitors which streams have changed
 */
public record StreamConnections(
    QueryRunner pages, QueryRunner replays, CommandPipeline checks, KeyTracker tracker)
    implements AutoCloseable {
  static final int CHECKS_PER_ROUND_TRIP = 64;

  public static StreamConnections open(RedisClient redis, String name, Confirmation confirmation) {
    return new StreamConnections(
        new QueryRunner(redis, name + "-pages", confirmation),
        new QueryRunner(redis, name + "-replays", confirmation),
        CommandPipeline.forPages(redis, name + "-checks", CHECKS_PER_ROUND_TRIP),
        new KeyTracker(redis));
  }

  /** Connects those that a room's first client needs, by reading a stream that no room can have. */
  public CompletableFuture<?> connect() {
    var nothing = new PageQuery.AfterCursor(RoomKeys.room(""), "0-1", new PageQuery.Size(1, 1, 1));
    return CompletableFuture.allOf(
        pages.submit(nothing), replays.submit(nothing), checks.submit(Command.of("PING")));
  }

  @Override
  public void close() {
    pages.close();
    replays.close();
    checks.close();
    tracker.close();
  }
}
