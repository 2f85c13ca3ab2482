package dev.fanoutbench.impl.strategy.group;

import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.strategy.RoomGauge;
import dev.fanoutbench.impl.strategy.StreamCleanup;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.stream.ConsumerGroup;
import dev.fanoutbench.support.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Shows Redis that this node is alive in one room, samples its lag, and removes the groups and
 * consumers of nodes that have been silent too long. Whatever fails is tried again the next time.
 */
final class GroupMaintenance {
  /** No entry is pending after this ID. */
  private static final String FAR_FUTURE = Long.MAX_VALUE + "-0";

  private final CommandPipeline chores;
  private final String key;
  private final ConsumerGroup group;
  private final StreamCleanup cleanup;
  private final RoomGauge lag;
  private long nextSweepNanos = System.nanoTime();
  private CompletableFuture<?> signOfLife = CompletableFuture.completedFuture(null);
  private boolean closed;

  GroupMaintenance(
      CommandPipeline chores,
      String key,
      ConsumerGroup group,
      StreamCleanup cleanup,
      NodeMetrics metrics) {
    this.chores = chores;
    this.key = key;
    this.group = group;
    this.cleanup = cleanup;
    this.lag = new RoomGauge(metrics.lagEntries);
  }

  /** Called about once a second. */
  synchronized void run() {
    if (closed) {
      return;
    }
    // Redis 7.0 counts a consumer as seen when it reads its pending entries, not while it waits.
    signOfLife = chores.submit(group.read(key, FAR_FUTURE, 1));
    if (System.nanoTime() - nextSweepNanos >= 0) {
      nextSweepNanos = System.nanoTime() + cleanup.forgetAfter().toNanos() / 10;
      var unused = chores.submit(cleanup.forgetDeadNodes(key));
    }
    Threads.then(chores.submit(Command.on(key, "XINFO", "GROUPS", key)), this::sampleLag);
  }

  /** Completes when no sign of life is under way, which would bring a removed consumer back. */
  synchronized CompletableFuture<?> close() {
    closed = true;
    lag.close();
    return signOfLife;
  }

  private void sampleLag(Reply groups) {
    for (Reply info : groups.succeeded() ? groups.list() : List.<Reply>of()) {
      if (info.field("name").text().equals(group.name()) && !info.field("lag").isNil()) {
        lag.set(info.field("lag").number());
      }
    }
  }
}
