package dev.fanoutbench.impl.strategy.group;

import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.strategy.RoomGauge;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.ConsumerGroup;
import dev.fanoutbench.support.Threads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The entries of one room that this node has taken and not yet acknowledged. One XACK is under way
 * at a time, and carries all that was sent during the one before. Thread-safe.
 */
final class PendingAcks {
  /**
   * Past this, acknowledging has been failing for long: what is forgotten here is claimed again.
   */
  private static final int MAX_REMEMBERED = 100_000;

  private final CommandPipeline chores;
  private final String key;
  private final ConsumerGroup group;
  private final RoomGauge pending;
  private final Set<String> taken = new HashSet<>();
  private List<String> sent = new ArrayList<>();
  private boolean underWay;

  /** What was acknowledged during {@link #whileRereading}. */
  private final Set<String> justAcknowledged = new HashSet<>();

  private boolean rereading;

  PendingAcks(CommandPipeline chores, String key, ConsumerGroup group, NodeMetrics metrics) {
    this.chores = chores;
    this.key = key;
    this.group = group;
    this.pending = new RoomGauge(metrics.pendingEntries);
  }

  /** Records an entry as taken. False if it already is, and so must not be sent again. */
  synchronized boolean expect(String id) {
    boolean fresh = !knows(id) && taken.add(id);
    pending.set(taken.size());
    return fresh;
  }

  synchronized boolean knows(String id) {
    return taken.contains(id) || justAcknowledged.contains(id);
  }

  /**
   * Runs reads of pending entries. Redis may answer one before an XACK whose reply arrives first,
   * so what is acknowledged meanwhile stays known until they are done.
   */
  void whileRereading(Runnable reads) {
    setRereading(true);
    try {
      reads.run();
    } finally {
      setRereading(false);
    }
  }

  /** Acknowledges entries that went out to the clients, and any whose acknowledgement failed. */
  synchronized void send(List<String> ids) {
    sent.addAll(ids);
    if (!underWay && !sent.isEmpty()) {
      List<String> batch = sent;
      sent = new ArrayList<>();
      underWay = true;
      Threads.then(chores.submit(command(batch)), reply -> answered(batch, reply));
    }
  }

  /**
   * Acknowledges all that was sent before it returns, as far as Redis lets it.
   *
   * @param allSent whether every entry taken has gone out, though {@link #send} may not know yet
   */
  void close(RoutingSession session, boolean allSent) {
    List<String> rest;
    synchronized (this) {
      rest = List.copyOf(allSent ? taken : sent);
      sent.clear();
    }
    if (!rest.isEmpty()) {
      session.call(command(rest));
    }
    pending.close();
  }

  private synchronized void setRereading(boolean on) {
    rereading = on;
    justAcknowledged.clear();
  }

  private synchronized void answered(List<String> batch, Reply reply) {
    underWay = false;
    if (reply.succeeded() || sent.size() + batch.size() > MAX_REMEMBERED) {
      batch.forEach(taken::remove);
      if (rereading && justAcknowledged.size() < MAX_REMEMBERED) {
        justAcknowledged.addAll(batch);
      }
      pending.set(taken.size());
      send(List.of());
    } else {
      sent.addAll(batch);
    }
  }

  private Command command(List<String> ids) {
    return group.acknowledge(key, ids);
  }
}
