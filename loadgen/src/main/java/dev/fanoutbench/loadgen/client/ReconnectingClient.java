package dev.fanoutbench.loadgen.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.infra.SetupStep;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.ConnectOptions;
import dev.fanoutbench.loadgen.protocol.Protocol;
import dev.fanoutbench.loadgen.protocol.ProtocolContext;
import dev.fanoutbench.loadgen.transport.ClientConnection;
import dev.fanoutbench.loadgen.transport.ClientLoop;
import dev.fanoutbench.loadgen.transport.CookieJar;
import dev.fanoutbench.loadgen.transport.HandshakeRequest;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A client that reconnects to a live node after each disconnect. It is in one room, unless a
 * subclass keeps more. Belongs to its loop's thread.
 */
public abstract class ReconnectingClient implements ClientConnection.Listener, ProtocolContext {
  private static final Duration SUBSCRIBE_TIMEOUT = Duration.ofSeconds(10);
  private static final CloseReason TOLD_TO_RECONNECT =
      CloseReason.byServer(null, "told the client to reconnect");

  final ClientLoop loop;
  public final LoadContext context;
  public final int room;
  public final FrameTrace trace;
  private final SplittableRandom random;
  private final Protocol.Handler handler;
  private final ConnectionTimers timers;
  private final CookieJar cookies = new CookieJar();

  /** The client's own placeholders, and those that it has captured from frames. */
  private final Map<String, String> placeholders;

  private ReconnectPolicy reconnect;
  private String requestPath = "/";
  private @Nullable ClientConnection socket;

  /** The last connection that was dropped silently, whose socket may still be open. */
  private @Nullable ClientConnection abandoned;

  private @Nullable NodeEndpoint node;
  private Future<?> timer = CompletableFuture.completedFuture(0);
  private SetupStep step = SetupStep.CONNECT;
  private boolean subscribed;
  private long connectStartNanos;
  private int failures;
  private int unmatchedLeaves;
  private String lastFailure = "no answer yet";

  /** {@code number} is the value of {@code {client}}. */
  public ReconnectingClient(
      ClientLoop loop,
      LoadContext context,
      int number,
      int room,
      SplittableRandom random,
      long traceBytes) {
    this.loop = loop;
    this.context = context;
    this.room = room;
    this.random = random;
    this.trace = new FrameTrace(context.clock(), traceBytes);
    this.timers = new ConnectionTimers(loop);
    this.placeholders = context.config().placeholdersOf(number, context.rooms().get(room));
    this.reconnect = context.reconnect();
    this.handler = context.config().protocol().newHandler(this);
  }

  public abstract HandshakeRequest requestTo(NodeEndpoint node, ConnectOptions options);

  /** Called when a connection has its first subscription. */
  public abstract void onEstablished(NodeEndpoint node);

  /** Called when a subscribed connection ends, {@code ageNanos} after it began to connect. */
  public abstract void onDisconnected(NodeEndpoint node, CloseReason reason, long ageNanos);

  /** Called when an attempt fails before it is subscribed, {@code ageNanos} after it began. */
  public abstract void onRefused(NodeEndpoint node, CloseReason reason, long ageNanos);

  /** Schedules the first connect, to the live node at {@code nodeIndex} modulo their number. */
  public final void join(int nodeIndex, long afterNanos) {
    timer = loop.schedule(afterNanos, () -> connect(nodes -> nodeIndex % nodes));
  }

  /**
   * Drops the connection as a lost network would, and stays offline until each call has been
   * matched by {@link #rejoin}.
   */
  final void drop() {
    unmatchedLeaves++;
    timer.cancel(false);
    if (socket != null) {
      socket.close(CloseReason.LEFT);
    }
  }

  /** Like {@link #drop}, but first tells the server that the client leaves. */
  public final void leave() {
    if (socket() != null) {
      leaveRooms();
      handler.onLeave();
    }
    close(CloseReason.LEFT);
    drop();
  }

  void leaveRooms() {
    handler.leaveRoom();
  }

  /** Like {@link #drop}, but ends the connection in this manner. */
  final void drop(Flakiness.Manner manner) {
    if (socket != null) {
      switch (manner) {
        case CLOSE -> socket.closeCleanly(CloseReason.LEFT);
        case RESET -> socket.reset(CloseReason.LEFT);
        case SILENT -> {
          if (abandoned != null) {
            abandoned.release();
          }
          abandoned = socket;
          socket.abandon(CloseReason.LEFT);
        }
      }
    }
    drop();
  }

  final void rejoin() {
    if (--unmatchedLeaves == 0 && socket == null) {
      connect(random::nextInt);
    }
  }

  @Override
  public String roomName() {
    return context.rooms().get(room);
  }

  public final Map<String, String> placeholders() {
    return placeholders;
  }

  /** Returns the frame that publishes a body in the client's protocol. */
  public final String publishFrame(String body, String id) {
    return handler.publishFrame(body, id);
  }

  @Override
  public boolean isSubscribed() {
    return subscribed;
  }

  final boolean isEstablished() {
    return subscribed;
  }

  final Protocol.Handler handler() {
    return handler;
  }

  final NodeEndpoint node() {
    return requireNonNull(node);
  }

  /** Notes a failure that leaves the connection open, for the message of a failed set-up. */
  final void noteFailure(String text) {
    lastFailure = text;
  }

  @Override
  public void onReady() {
    handler.joinRoom();
  }

  /** Returns the connection; null unless it is subscribed. */
  public final @Nullable ClientConnection socket() {
    return subscribed && socket != null && !socket.isClosing() ? socket : null;
  }

  public final FrameTrace.LastFrames lastFrames() {
    return trace.lastFrames(context.config().secrets());
  }

  public final JoinProgress.Problem problem() {
    return new JoinProgress.Problem(step, failures, lastFailure, lastFrames());
  }

  @Override
  public final int findMarker(byte[] bytes, int from, int to) {
    return context.marker().indexIn(bytes, from, to);
  }

  @Override
  public final void send(String frame) {
    trace.add("sent", frame);
    if (socket != null && !socket.sendText(frame.getBytes(UTF_8))) {
      disconnect("the server does not read");
    }
  }

  @Override
  public final String fill(Template template, Map<String, String> more) {
    return template.fill(
        requireNonNull(node).placeholders(),
        placeholders,
        Map.of(
            Placeholders.ROOM, roomName(), Placeholders.CURSOR, requireNonNullElse(cursor(), "")),
        more);
  }

  @Override
  public final void capture(String placeholder, String value) {
    placeholders.put(placeholder, value);
  }

  @Override
  public final Optional<String> joinFrame() {
    return context.config().join().map(this::fill);
  }

  @Override
  public final void repeat(Duration interval, Runnable task) {
    timers.repeat(interval, task);
  }

  @Override
  public final void closeAfterSilence(Duration limit) {
    timers.closeAfterSilence(requireNonNull(socket), limit);
  }

  @Override
  public final void setReconnectDelay(Duration delay) {
    if (!delay.equals(reconnect.delay())) {
      reconnect = reconnect.withDelay(delay);
      context
          .diagnostics()
          .warnOnce(
              "reconnect delay",
              "the server set the reconnect delay to "
                  + Units.format(delay)
                  + ", in place of the scenario's");
    }
  }

  @Override
  public final void reconnectNow() {
    close(TOLD_TO_RECONNECT);
  }

  @Override
  public void onServerError(String text) {
    context
        .diagnostics()
        .warnOnce(
            "server error",
            "the server reported errors, of which the first was: " + context.sanitize(text));
  }

  @Override
  public final void onCookie(String header) {
    cookies.store(header, requestPath);
  }

  @Override
  public void onRead(int bytes) {
    timers.onRead();
  }

  @Override
  public final void disconnect(String reason) {
    close(CloseReason.byClient(reason));
  }

  @Override
  public final void onDisconnectPacket(String packet) {
    close(CloseReason.byServer(null, packet));
  }

  @Override
  public final void onOpen() {
    step = SetupStep.SUBSCRIBE;
    handler.onOpen();
  }

  @Override
  public void onData(byte[] bytes, int from, int to) {
    trace.received(bytes, from, to);
    handler.onData(bytes, from, to);
  }

  @Override
  public void onSubscribed(@Nullable String cursor) {
    establish();
  }

  /** Notes that the attempt to connect has succeeded, and returns its node. */
  final NodeEndpoint establish() {
    if (!subscribed) {
      timer.cancel(false);
      subscribed = true;
      failures = 0;
      onEstablished(node());
    }
    return node();
  }

  @Override
  public void onClose(CloseReason rawReason) {
    CloseReason reason = rawReason.withText(context.sanitize(rawReason.text()));
    long ageNanos = System.nanoTime() - connectStartNanos;
    socket = null;
    timers.cancel();
    if (!subscribed
        && unmatchedLeaves == 0
        && !rawReason.equals(CloseReason.LEFT)
        && handler.continuesAttempt()) {
      timer.cancel(false);
      connect(random::nextInt);
      return;
    }
    boolean atOnce = subscribed && rawReason.equals(TOLD_TO_RECONNECT);
    if (subscribed) {
      subscribed = false;
      onDisconnected(requireNonNull(node), reason, ageNanos);
    } else {
      failures++;
      if (!rawReason.equals(CloseReason.LEFT)) {
        onRefused(requireNonNull(node), reason.asRefusal(), ageNanos);
      }
    }
    scheduleReconnect(reason.describe(), atOnce);
  }

  private void close(CloseReason reason) {
    if (socket != null) {
      socket.closeCleanly(reason);
    }
  }

  private void scheduleReconnect(String failure, boolean atOnce) {
    trace.add("closed", failure);
    timer.cancel(false);
    lastFailure = failure;
    if (unmatchedLeaves == 0) {
      timer =
          loop.schedule(
              atOnce ? 0 : reconnect.waitNanos(failures, random), () -> connect(random::nextInt));
    }
  }

  private Optional<NodeEndpoint> lastNodeAmong(List<NodeEndpoint> live) {
    NodeEndpoint last = node;
    return last == null
        ? Optional.empty()
        : live.stream().filter(each -> each.name().equals(last.name())).findFirst();
  }

  private void connect(IntUnaryOperator nodeChooser) {
    List<NodeEndpoint> live = context.liveNodes().get();
    if (live.isEmpty()) {
      failures++;
      scheduleReconnect("no node is up", false);
      return;
    }
    ConnectOptions options = handler.connectOptions();
    NodeEndpoint chosen =
        lastNodeAmong(live)
            .filter(last -> options.sameNode())
            .orElseGet(() -> live.get(nodeChooser.applyAsInt(live.size())));
    HandshakeRequest request = requestTo(chosen, options).withCookies(cookies);
    requestPath = request.path();
    trace.add("called", chosen.name() + " " + request.resource());
    connectStartNanos = System.nanoTime();
    ClientConnection opened = ClientConnection.open(loop, request, this);
    node = chosen;
    socket = opened;
    timer =
        loop.schedule(
            SUBSCRIBE_TIMEOUT.toNanos(),
            () ->
                opened.close(
                    CloseReason.byClient(
                        "not subscribed within " + Units.format(SUBSCRIBE_TIMEOUT))));
  }
}
