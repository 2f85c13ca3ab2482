package dev.fanoutbench.loadgen.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.ConnectOptions;
import dev.fanoutbench.loadgen.protocol.FanoutProtocol;
import dev.fanoutbench.loadgen.transport.ClientConnection;
import dev.fanoutbench.loadgen.transport.ClientLoop;
import dev.fanoutbench.loadgen.transport.HandshakeRequest;
import dev.fanoutbench.loadgen.transport.ReadThrottle;
import dev.fanoutbench.reports.result.CompressionUse;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.payload.Marker;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The harness's own client, which records all that it receives. Belongs to its loop's thread. */
public final class Subscriber extends ReconnectingClient implements RecordedClient {
  private final ClientRecorder recorder;
  private final ReadThrottle throttle;

  /** Null unless subscriptions share the connection. */
  private final @Nullable RoomMover mover;

  /**
   * The subscription that the protocol is dealing with; null if it has named none that is known.
   */
  private @Nullable Membership selected;

  /** Whether the frame that is being read has named its room. */
  private boolean labelled;

  /** Whether the connection takes joins. */
  private boolean ready;

  private long readNanos;
  private CompressionUse compression = CompressionUse.NONE;

  Subscriber(
      ClientLoop loop,
      LoadContext context,
      ClientRecorder recorder,
      SplittableRandom random,
      long traceBytes) {
    super(loop, context, recorder.client(), recorder.firstRoom(), random, traceBytes);
    this.recorder = recorder;
    this.throttle = new ReadThrottle(loop, this::socket);
    this.mover = context.sharesConnections() ? new RoomMover(context, recorder, new Moves()) : null;
    this.selected = mover == null ? recorder.first() : null;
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

  @Override
  public boolean lacksCursor() {
    return context.config().protocol().requiresCursors()
        && recorder.active().stream().anyMatch(each -> each.lacksCursor(context.marker()));
  }

  ReadThrottle throttle() {
    return throttle;
  }

  void tick(long nowNanos) {
    requireNonNull(mover).tick(nowNanos);
  }

  /** Disconnects at the end of the run, without recording a disconnect. */
  void stop() {
    recorder.stop();
    leave();
  }

  @Override
  public HandshakeRequest requestTo(NodeEndpoint node, ConnectOptions options) {
    Template url = mover == null ? node.url() : FanoutProtocol.withoutRoom(node.url());
    return HandshakeRequest.to(node, url, placeholders(), options, context.config());
  }

  @Override
  public void onEstablished(NodeEndpoint node) {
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
  public void onClose(CloseReason reason) {
    ready = false;
    if (mover != null) {
      mover.onDisconnected();
      selected = null;
    }
    boolean wasEstablished = isEstablished();
    super.onClose(reason);
    if (!wasEstablished) {
      // The joins of this attempt will never be answered.
      recorder.disconnected(reason, context.clock().nowNanos(), 0);
    }
  }

  @Override
  public void onRead(int bytes) {
    super.onRead(bytes);
    readNanos = context.clock().nowNanos();
    throttle.onRead(bytes);
  }

  @Override
  public void onData(byte[] bytes, int from, int to) {
    selectNoRoom();
    super.onData(bytes, from, to);
  }

  @Override
  public void selectNoRoom() {
    if (mover != null) {
      selected = null;
      labelled = false;
    }
  }

  @Override
  public boolean sharesConnection() {
    return context.sharesConnections();
  }

  @Override
  public String roomName() {
    return selected == null ? super.roomName() : selected.roomName();
  }

  @Override
  public boolean selectRoom(String name) {
    if (mover != null) {
      selected = recorder.in(name);
      labelled = true;
    }
    return selected != null && selected.state == Membership.State.ACTIVE;
  }

  @Override
  public void selectRoomNamedIn(byte[] bytes, int from, int to) {
    if (mover != null && !labelled) {
      String frame = new String(bytes, from, to - from, UTF_8);
      selected =
          recorder.active().stream()
              .filter(each -> mentions(frame, each.roomName()))
              .findFirst()
              .orElse(null);
    }
  }

  @Override
  public void onReady() {
    ready = true;
    List<Membership> rooms = recorder.active();
    if (rooms.isEmpty()) {
      recorder.connected(establish().name(), false, context.clock().nowNanos());
    }
    rooms.forEach(this::join);
  }

  @Override
  void leaveRooms() {
    for (Membership room : recorder.active()) {
      selected = room;
      super.leaveRooms();
    }
  }

  @Override
  public boolean resumes() {
    return context.reconnect().resume();
  }

  @Override
  public @Nullable String cursor() {
    return selected != null && resumes() ? selected.cursor() : null;
  }

  @Override
  public boolean isSubscribed() {
    return selected == null || selected.subscribed || selected.state != Membership.State.ACTIVE;
  }

  @Override
  public void onSubscribed(@Nullable String cursor) {
    if (!isSubscribed()) {
      subscribe(true);
      byte[] bytes = requireNonNullElse(cursor, "").getBytes(UTF_8);
      onId(bytes, 0, bytes.length);
    }
  }

  @Override
  public void onJoinSent() {
    if (!isSubscribed()) {
      subscribe(false);
    }
  }

  @Override
  public void onJoinRefused(String reason) {
    if (selected != null) {
      String text = context.sanitize(reason);
      onRefused(node(), CloseReason.refused(null, text), 0);
      noteFailure(text);
      requireNonNull(mover).onRefused(selected);
    }
  }

  @Override
  public void onLeft() {
    if (selected != null && selected.state == Membership.State.LEAVING) {
      selected.state = Membership.State.CLOSED;
    }
  }

  @Override
  public void onId(byte[] bytes, int from, int to) {
    if (selected != null) {
      selected.setCursor(bytes, from, to);
    }
  }

  @Override
  public void onMessage(byte[] bytes, int from, int to) {
    int at = findMarker(bytes, from, to);
    if (at < 0) {
      recorder.arrivedForeign(Marker.NONE);
    } else {
      onMarker(bytes, from, at, to);
    }
  }

  @Override
  public void onMarker(byte[] bytes, int from, int at, int to) {
    long identity = context.marker().find(bytes, at, to);
    Membership room = recorder.addresseeOf(identity);
    if (room == null || (labelled && room != selected)) {
      recorder.arrivedForeign(identity);
      selected = labelled ? selected : null;
      return;
    }
    if (mover != null) {
      if (selected != null && selected != room && context.config().protocol().requiresCursors()) {
        context
            .diagnostics()
            .warnOnce(
                "batched rooms",
                "a frame held messages of several rooms, and only one of them got its cursor, so duplicates after a resume may not be the server's fault");
      }
      selected = room;
      onJoinSent();
    }
    recorder.arrived(room, identity, bytes, from, at, to, readNanos);
  }

  @Override
  public void onGap(String reason) {
    if (selected != null || !labelled) {
      recorder.gap(selected, reason, readNanos);
    }
  }

  /** Whether a frame holds a room's name, other than as the start of a longer one. */
  private static boolean mentions(String frame, String room) {
    for (int at = -1; (at = frame.indexOf(room, at + 1)) >= 0; ) {
      int end = at + room.length();
      if (end == frame.length() || !Character.isLetterOrDigit(frame.charAt(end))) {
        return true;
      }
    }
    return false;
  }

  private void join(Membership room) {
    selected = room;
    recorder.joinRequested(room, context.clock().nowNanos());
    handler().joinRoom();
  }

  private void subscribe(boolean confirmed) {
    Membership room = requireNonNull(selected);
    NodeEndpoint node = establish();
    boolean resumed = cursor() != null && node.resumes().test(room.roomName());
    recorder.subscribed(
        room,
        node.name(),
        resumed,
        confirmed,
        mover == null ? readNanos : context.clock().nowNanos());
  }

  private final class Moves implements RoomMover.Client {
    @Override
    public void join(Membership room) {
      if (ready) {
        Subscriber.this.join(room);
      }
    }

    @Override
    public boolean leave(Membership room) {
      if (!ready || !room.subscribed) {
        return false;
      }
      selected = room;
      handler().leaveRoom();
      return context.config().protocol().confirmsLeaves();
    }

    @Override
    public boolean isThrottled() {
      return throttle.isLimited();
    }

    @Override
    public void giveUp(String reason) {
      disconnect(reason);
    }
  }
}
