package dev.fanoutbench.loadgen.client;

import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.loadgen.record.LatencyRecorder;
import dev.fanoutbench.loadgen.transport.ServerTextSanitizer;
import dev.fanoutbench.testbed.payload.Marker;

/**
 * Records one client's connections, messages, gaps and probes, whoever holds its connection. Times
 * are those of the run's clock. Belongs to the client's thread.
 */
public final class ClientRecorder {
  private final LoadContext context;
  private final ClientLog log;
  private final LatencyRecorder latencies;
  private long lastActiveNanos;
  private int lastProbe;
  private boolean stopped;

  public ClientRecorder(LoadContext context, ClientLog log, LatencyRecorder latencies) {
    this.context = context;
    this.log = log;
    this.latencies = latencies;
  }

  public ClientLog log() {
    return log;
  }

  /** Returns the kind of the last probe since the client last connected, or 0. */
  int lastProbe() {
    return lastProbe;
  }

  /** Returns when the client last joined, received a message, or first saw a kind of probe. */
  public long lastActiveNanos() {
    return lastActiveNanos;
  }

  /** Ignores all further closes and refusals, which the end of the run causes. */
  public void stop() {
    stopped = true;
  }

  public void connected(String node, boolean resumed, long nowNanos) {
    log.connected(node, resumed, nowNanos);
    lastProbe = 0;
    lastActiveNanos = nowNanos;
  }

  public void disconnected(CloseReason reason, long nowNanos, long ageNanos) {
    if (!stopped) {
      log.disconnected(reason, nowNanos, ageNanos);
    }
  }

  public void refused(String node, CloseReason reason, long nowNanos, long ageNanos) {
    if (!stopped) {
      log.refused(node, reason, nowNanos, ageNanos);
    }
  }

  /** Records the message or probe whose marker starts at {@code at}. Allocates nothing. */
  public void arrived(byte[] bytes, int from, int at, int to, long nowNanos) {
    long identity = context.marker().find(bytes, at, to);
    int track = Marker.track(identity);
    int sequence = Marker.sequence(identity);
    if (identity == Marker.NONE) {
      log.arrivedForeign();
    } else if (Marker.isProbe(identity)) {
      lastActiveNanos = sequence == lastProbe ? lastActiveNanos : nowNanos;
      lastProbe = sequence;
    } else if (!context.marker().isIntact(identity, bytes, from, at, to)) {
      lastActiveNanos = nowNanos;
      log.arrivedCorrupted();
    } else {
      lastActiveNanos = nowNanos;
      // Only this shard's messages have a latency: the others were due by another clock.
      if (log.arrived(track, sequence, nowNanos) && context.slice().publishes(track)) {
        long dueNanos = context.schedule().dueNanos(track, sequence);
        latencies.record(dueNanos, log.causeFromNanos(dueNanos), nowNanos);
      }
    }
  }

  public void gap(String reason, long nowNanos) {
    log.gap(ServerTextSanitizer.sanitize(reason, context.config().secrets()), nowNanos);
  }
}
