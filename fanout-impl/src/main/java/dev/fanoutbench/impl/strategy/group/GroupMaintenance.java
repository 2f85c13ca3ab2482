package dev.fanoutbench.impl.strategy.group;

import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.strategy.RoomGauge;
import dev.fanoutbench.impl.strategy.StreamCleanupPolicy;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.stream.ConsumerGroup;
import dev.fanoutbench.support.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Sends this node's heartbeat for one room, samples its lag, and removes the groups and consumers
 * of nodes that have been idle too long. A step that fails is retried in the next run.
 */
final class GroupMaintenance {
  /** No entry is pending after this ID. */
  private static final String FAR_FUTURE = Long.MAX_VALUE + "-0";

  private final CommandPipeline pipeline;
  private final String key;
  private final ConsumerGroup group;
  private final StreamCleanupPolicy cleanup;
  private final RoomGauge lag;
  private long nextSweepNanos = System.nanoTime();
  private CompletableFuture<?> heartbeat = CompletableFuture.completedFuture(null);
  private boolean closed;

  GroupMaintenance(
      CommandPipeline pipeline,
      String key,
      ConsumerGroup group,
      StreamCleanupPolicy cleanup,
      NodeMetrics metrics) {
    this.pipeline = pipeline;
    this.key = key;
    this.group = group;
    this.cleanup = cleanup;
    this.lag = new RoomGauge(metrics.lagEntries);
  }

  /** Runs the maintenance steps. Called about once a second. */
  synchronized void run() {
    if (closed) {
      return;
    }
    // Redis 7.0 counts a consumer as seen when it reads its pending entries, not while it waits.
    heartbeat = pipeline.submit(group.read(key, FAR_FUTURE, 1));
    if (System.nanoTime() - nextSweepNanos >= 0) {
      nextSweepNanos = System.nanoTime() + cleanup.forgetAfter().toNanos() / 10;
      var unused = pipeline.submit(cleanup.removeDeadNodes(key));
    }
    Threads.then(pipeline.submit(Command.on(key, "XINFO", "GROUPS", key)), this::sampleLag);
  }

  /** Stops. Completes when no heartbeat is in flight, as one would recreate a removed consumer. */
  synchronized CompletableFuture<?> close() {
    closed = true;
    lag.close();
    return heartbeat;
  }

  private void sampleLag(Reply groups) {
    for (Reply info : groups.succeeded() ? groups.list() : List.<Reply>of()) {
      if (info.field("name").text().equals(group.name()) && !info.field("lag").isNil()) {
        lag.set(info.field("lag").number());
      }
    }
  }
}
