package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.Metrics;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Pipeline;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Shows Redis that this node is alive in one room, samples its lag, and removes the groups and
 * consumers of nodes that have been silent too long. Whatever fails is tried again the next time.
 */
final class GroupSweep {
  /** No entry is pending after this ID. */
  private static final String FAR_FUTURE = Long.MAX_VALUE + "-0";

  private final Pipeline chores;
  private final String key;
  private final Group group;
  private final Duration forgetAfter;
  private final Gauge lag;
  private long nextSweepNanos = System.nanoTime();
  private CompletableFuture<?> signOfLife = CompletableFuture.completedFuture(null);
  private boolean closed;

  GroupSweep(Pipeline chores, String key, Group group, Duration forgetAfter, Metrics metrics) {
    this.chores = chores;
    this.key = key;
    this.group = group;
    this.forgetAfter = forgetAfter;
    this.lag = new Gauge(metrics.lagEntries);
  }

  /** Called about once a second. */
  synchronized void run() {
    if (closed) {
      return;
    }
    // Redis 7.0 counts a consumer as seen when it reads its pending entries, not while it waits.
    signOfLife = chores.submit(group.read(key, FAR_FUTURE, 1));
    boolean sweep = System.nanoTime() - nextSweepNanos >= 0;
    if (sweep) {
      nextSweepNanos = System.nanoTime() + forgetAfter.toNanos() / 10;
    }
    submit(
        Command.on(key, "XINFO", "GROUPS", key),
        groups -> groups.list().forEach(each -> look(each, sweep)));
  }

  /** Completes when no sign of life is under way, which would bring a removed consumer back. */
  synchronized CompletableFuture<?> close() {
    closed = true;
    lag.close();
    return signOfLife;
  }

  private void look(Reply info, boolean sweep) {
    String name = info.field("name").text();
    if (name.equals(group.name()) && !info.field("lag").isNil()) {
      lag.set(info.field("lag").number());
    }
    if (sweep && (name.equals(group.name()) || Group.belongsToANode(name))) {
      submit(Command.on(key, "XINFO", "CONSUMERS", key, name), all -> sweep(name, all.list()));
    }
  }

  private void sweep(String name, List<Reply> consumers) {
    List<Reply> gone =
        consumers.stream()
            .filter(each -> each.field("idle").number() > forgetAfter.toMillis())
            .toList();
    if (name.equals(group.name())) {
      // Pending entries would go with their consumer, so it stays until they have been claimed.
      gone.stream()
          .filter(each -> each.field("pending").number() == 0)
          .map(
              each ->
                  Command.on(key, "XGROUP", "DELCONSUMER", key, name, each.field("name").bytes()))
          .forEach(remove -> submit(remove, removed -> {}));
    } else if (!gone.isEmpty() && gone.size() == consumers.size()) {
      submit(Command.on(key, "XGROUP", "DESTROY", key, name), removed -> {});
    }
  }

  private void submit(Command command, Consumer<Reply> onSuccess) {
    Threads.then(
        chores.submit(command),
        reply -> {
          if (reply.succeeded()) {
            onSuccess.accept(reply);
          }
        });
  }
}
