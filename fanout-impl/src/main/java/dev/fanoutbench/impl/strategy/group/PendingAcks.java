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
 * The entries of one room that this node has read and not yet acknowledged. One XACK is in flight
 * at a time, and covers all entries sent to clients during the previous one. Thread-safe.
 */
final class PendingAcks {
  /** The most IDs kept while XACK keeps failing. Entries beyond that are claimed again later. */
  private static final int MAX_REMEMBERED = 100_000;

  private final CommandPipeline pipeline;
  private final String key;
  private final ConsumerGroup group;
  private final RoomGauge pending;
  private final Set<String> unacknowledged = new HashSet<>();
  private List<String> sent = new ArrayList<>();
  private boolean inFlight;

  /** The IDs that were acknowledged during {@link #whileRereading}. */
  private final Set<String> justAcknowledged = new HashSet<>();

  private boolean rereading;

  PendingAcks(CommandPipeline pipeline, String key, ConsumerGroup group, NodeMetrics metrics) {
    this.pipeline = pipeline;
    this.key = key;
    this.group = group;
    this.pending = new RoomGauge(metrics.pendingEntries);
  }

  /** Records an entry as read. Returns false if it is known, and so must not be sent again. */
  synchronized boolean track(String id) {
    boolean fresh = !isTracked(id) && unacknowledged.add(id);
    pending.set(unacknowledged.size());
    return fresh;
  }

  synchronized boolean isTracked(String id) {
    return unacknowledged.contains(id) || justAcknowledged.contains(id);
  }

  /**
   * Runs reads of pending entries. Redis may run one before an XACK whose reply arrives first, so
   * IDs that are acknowledged meanwhile stay known until the reads are done.
   */
  void whileRereading(Runnable reads) {
    setRereading(true);
    try {
      reads.run();
    } finally {
      setRereading(false);
    }
  }

  /** Acknowledges entries that were sent to clients, and retries failed acknowledgements. */
  synchronized void send(List<String> ids) {
    sent.addAll(ids);
    if (!inFlight && !sent.isEmpty()) {
      List<String> batch = sent;
      sent = new ArrayList<>();
      inFlight = true;
      Threads.then(pipeline.submit(command(batch)), reply -> answered(batch, reply));
    }
  }

  /**
   * Acknowledges all sent entries before it returns, unless Redis fails.
   *
   * @param allSent whether every entry read was sent, even if {@link #send} was not yet called
   */
  void close(RoutingSession session, boolean allSent) {
    List<String> rest;
    synchronized (this) {
      rest = List.copyOf(allSent ? unacknowledged : sent);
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
    inFlight = false;
    if (reply.succeeded() || sent.size() + batch.size() > MAX_REMEMBERED) {
      batch.forEach(unacknowledged::remove);
      if (rereading && justAcknowledged.size() < MAX_REMEMBERED) {
        justAcknowledged.addAll(batch);
      }
      pending.set(unacknowledged.size());
      send(List.of());
    } else {
      sent.addAll(batch);
    }
  }

  private Command command(List<String> ids) {
    return group.acknowledge(key, ids);
  }
}
