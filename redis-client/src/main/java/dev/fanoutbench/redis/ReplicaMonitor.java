package dev.fanoutbench.redis;

import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Reports the masters whose replicas do not confirm. It learns that from every connection of a
 * client, and asks each master itself, so that it also knows while nothing is read or written.
 */
public final class ReplicaMonitor implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(500);

  private final RedisClient redis;
  private final RoutingSession session;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-replica-monitor");

  /** Returns after its first round, so that a node without replicas never looks healthy. */
  public ReplicaMonitor(RedisClient redis, int replicas) {
    this.redis = redis;
    this.session = redis.session();
    Command ping = Command.of("PING").withConfirmation(Confirmation.ofWrites(replicas));
    Runnable round = () -> redis.masters().forEach(master -> session.callOn(master, ping));
    round.run();
    var unused = Threads.repeat(thread, INTERVAL, round);
  }

  /** Returns a line for each master that has lacked replicas just now. Empty if none has. */
  public String report() {
    return redis.replicaShortages().report();
  }

  @Override
  public void close() {
    thread.shutdownNow();
    session.close();
  }
}
