package dev.fanoutbench.loadgen.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.loadgen.protocol.ConnectOptions;
import dev.fanoutbench.loadgen.record.LatencyRecorder;
import dev.fanoutbench.loadgen.transport.ClientConnection;
import dev.fanoutbench.loadgen.transport.ClientLoop;
import dev.fanoutbench.loadgen.transport.HandshakeRequest;
import dev.fanoutbench.loadgen.transport.ReadThrottle;
import dev.fanoutbench.loadgen.transport.ServerTextSanitizer;
import dev.fanoutbench.reports.result.CompressionUse;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.payload.Marker;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A client that records everything it receives. Belongs to its loop's thread. */
public final class Subscriber extends ReconnectingClient {
  private final ClientLog log;
  private final LatencyRecorder latencies;
  private final ReadThrottle throttle;
  private byte[] cursor = new byte[32];
  private int cursorLength;
  private long readNanos;
  private long lastActiveNanos;
  private int lastProbe;
  private boolean stopped;
  private CompressionUse compression = CompressionUse.NONE;

  Subscriber(
      ClientLoop loop,
      LoadContext context,
      ClientLog log,
      LatencyRecorder latencies,
      SplittableRandom random,
      long traceBytes) {
    super(loop, context, log.client(), log.room(), random, traceBytes);
    this.log = log;
    this.latencies = latencies;
    this.throttle = new ReadThrottle(loop, this::socket);
  }

  public ClientLog log() {
    return log;
  }

  public CompressionUse compression() {
    return compression;
  }

  ReadThrottle throttle() {
    return throttle;
  }

  /** Whether the last probe on the current connection was of this kind. */
  public boolean hasSeen(int probe) {
    return isSubscribed() && lastProbe == probe;
  }

  /** Returns when the client last joined, received a message, or first saw a kind of probe. */
  public long lastActiveNanos() {
    return lastActiveNanos;
  }

  /**
   * False if no cursor was found, or if it contains the payload, which means that {@code
   * resume.cursor} matches too much.
   */
  public boolean hasValidCursor() {
    return cursorLength > 0 && findMarker(cursor, 0, cursorLength) < 0;
  }

  /** Disconnects at the end of the run, without recording a disconnect. */
  void stop() {
    stopped = true;
    leave();
  }

  @Override
  public boolean resumes() {
    return context.reconnect().resume();
  }

  @Override
  public @Nullable String cursor() {
    return resuming() ? new String(cursor, 0, cursorLength, UTF_8) : null;
  }

  @Override
  public HandshakeRequest requestTo(NodeEndpoint node, ConnectOptions options) {
    return HandshakeRequest.to(node, node.url(), placeholders(), options, context.config());
  }

  @Override
  public void onJoined(NodeEndpoint node, @Nullable String initialCursor) {
    log.connected(node.name(), resuming() && node.resumes().test(roomName()), readNanos);
    byte[] bytes = requireNonNullElse(initialCursor, "").getBytes(UTF_8);
    onId(bytes, 0, bytes.length);
    ClientConnection connection = socket();
    if (context.config().compression() && connection != null) {
      compression = compression.plus(new CompressionUse(1, connection.isCompressed() ? 1 : 0));
    }
    lastProbe = 0;
    lastActiveNanos = readNanos;
    throttle.apply();
  }

  @Override
  public void onDisconnected(NodeEndpoint node, CloseReason reason, long ageNanos) {
    if (!stopped) {
      log.disconnected(reason, context.clock().nowNanos(), ageNanos);
    }
  }

  @Override
  public void onRefused(NodeEndpoint node, CloseReason reason, long ageNanos) {
    if (!stopped) {
      log.refused(node.name(), reason, context.clock().nowNanos(), ageNanos);
    }
  }

  @Override
  public void onRead(int bytes) {
    super.onRead(bytes);
    readNanos = context.clock().nowNanos();
    throttle.onRead(bytes);
  }

  @Override
  public void onId(byte[] bytes, int from, int to) {
    cursorLength = to - from;
    cursor = cursorLength <= cursor.length ? cursor : new byte[cursorLength];
    System.arraycopy(bytes, from, cursor, 0, cursorLength);
  }

  @Override
  public void onMessage(byte[] bytes, int from, int to) {
    int at = findMarker(bytes, from, to);
    if (at < 0) {
      log.arrivedForeign();
    } else {
      onMarker(bytes, from, at, to);
    }
  }

  @Override
  public void onMarker(byte[] bytes, int from, int at, int to) {
    long identity = context.marker().find(bytes, at, to);
    int track = Marker.track(identity);
    int sequence = Marker.sequence(identity);
    if (identity == Marker.NONE) {
      log.arrivedForeign();
    } else if (Marker.isProbe(identity)) {
      lastActiveNanos = sequence == lastProbe ? lastActiveNanos : readNanos;
      lastProbe = sequence;
    } else if (!context.marker().isIntact(identity, bytes, from, at, to)) {
      lastActiveNanos = readNanos;
      log.arrivedCorrupted();
    } else {
      lastActiveNanos = readNanos;
      // Only this shard's messages have a latency: the others were due by another clock.
      if (log.arrived(track, sequence, readNanos) && context.slice().publishes(track)) {
        long dueNanos = context.schedule().dueNanos(track, sequence);
        latencies.record(dueNanos, log.causeFromNanos(dueNanos), readNanos);
      }
    }
  }

  @Override
  public void onGap(String reason) {
    log.gap(ServerTextSanitizer.sanitize(reason, context.config().secrets()), readNanos);
  }

  private boolean resuming() {
    return cursorLength > 0 && resumes();
  }
}
