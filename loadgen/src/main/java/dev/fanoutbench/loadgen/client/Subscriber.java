package dev.fanoutbench.loadgen.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.loadgen.protocol.ConnectOptions;
import dev.fanoutbench.loadgen.transport.ClientConnection;
import dev.fanoutbench.loadgen.transport.ClientLoop;
import dev.fanoutbench.loadgen.transport.HandshakeRequest;
import dev.fanoutbench.loadgen.transport.ReadThrottle;
import dev.fanoutbench.reports.result.CompressionUse;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The harness's own client, which records all that it receives. Belongs to its loop's thread. */
public final class Subscriber extends ReconnectingClient implements RecordedClient {
  private final ClientRecorder recorder;
  private final ReadThrottle throttle;
  private byte[] cursor = new byte[32];
  private int cursorLength;
  private long readNanos;
  private CompressionUse compression = CompressionUse.NONE;

  Subscriber(
      ClientLoop loop,
      LoadContext context,
      ClientRecorder recorder,
      SplittableRandom random,
      long traceBytes) {
    super(loop, context, recorder.log().client(), recorder.log().room(), random, traceBytes);
    this.recorder = recorder;
    this.throttle = new ReadThrottle(loop, this::socket);
  }

  @Override
  public ClientRecorder recorder() {
    return recorder;
  }

  @Override
  public FrameTrace trace() {
    return trace;
  }

  @Override
  public CompressionUse compression() {
    return compression;
  }

  ReadThrottle throttle() {
    return throttle;
  }

  /** A cursor that contains the payload is unusable: {@code resume.cursor} matches too much. */
  @Override
  public boolean lacksCursor() {
    return context.config().protocol().requiresCursors()
        && (cursorLength == 0 || findMarker(cursor, 0, cursorLength) >= 0);
  }

  /** Disconnects at the end of the run, without recording a disconnect. */
  void stop() {
    recorder.stop();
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
    recorder.connected(node.name(), resuming() && node.resumes().test(roomName()), readNanos);
    byte[] bytes = requireNonNullElse(initialCursor, "").getBytes(UTF_8);
    onId(bytes, 0, bytes.length);
    ClientConnection connection = socket();
    if (context.config().compression() && connection != null) {
      compression = compression.plus(new CompressionUse(1, connection.isCompressed() ? 1 : 0));
    }
    throttle.apply();
  }

  @Override
  public void onDisconnected(NodeEndpoint node, CloseReason reason, long ageNanos) {
    recorder.disconnected(reason, context.clock().nowNanos(), ageNanos);
  }

  @Override
  public void onRefused(NodeEndpoint node, CloseReason reason, long ageNanos) {
    recorder.refused(node.name(), reason, context.clock().nowNanos(), ageNanos);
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
      log().arrivedForeign();
    } else {
      onMarker(bytes, from, at, to);
    }
  }

  @Override
  public void onMarker(byte[] bytes, int from, int at, int to) {
    recorder.arrived(bytes, from, at, to, readNanos);
  }

  @Override
  public void onGap(String reason) {
    recorder.gap(reason, readNanos);
  }

  private boolean resuming() {
    return cursorLength > 0 && resumes();
  }
}
