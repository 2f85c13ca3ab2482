package dev.fanoutbench.loadgen.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.infra.SetupStep;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.Protocol;
import dev.fanoutbench.loadgen.protocol.ProtocolContext;
import dev.fanoutbench.loadgen.transport.ClientLoop;
import dev.fanoutbench.loadgen.transport.ClientWebSocket;
import dev.fanoutbench.loadgen.transport.HandshakeRequest;
import dev.fanoutbench.loadgen.transport.ServerTextSanitizer;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A WebSocket client in one room, which reconnects to a live node after each disconnect. Belongs to
 * its loop's thread.
 */
public abstract class ReconnectingClient implements ClientWebSocket.Listener, ProtocolContext {
  private static final Duration SUBSCRIBE_TIMEOUT = Duration.ofSeconds(10);

  final ClientLoop loop;
  public final LoadContext context;
  public final int room;
  public final FrameTrace trace;
  private final SplittableRandom random;
  private final Protocol.Handler handler;
  private @Nullable ClientWebSocket socket;
  private @Nullable NodeEndpoint node;
  private Future<?> timer = CompletableFuture.completedFuture(0);
  private SetupStep step = SetupStep.CONNECT;
  private boolean subscribed;
  private long connectStartNanos;
  private int failures;
  private int unmatchedLeaves;
  private String lastFailure = "no answer yet";

  public ReconnectingClient(
      ClientLoop loop, LoadContext context, int room, SplittableRandom random, long traceBytes) {
    this.loop = loop;
    this.context = context;
    this.room = room;
    this.random = random;
    this.trace = new FrameTrace(context.clock(), traceBytes);
    this.handler = context.config().protocol().newHandler(this);
  }

  public abstract HandshakeRequest requestTo(NodeEndpoint node, Map<String, String> query);

  public abstract void onJoined(NodeEndpoint node, @Nullable String cursor);

  /** Called when a subscribed connection ends, {@code ageNanos} after it began to connect. */
  public abstract void onDisconnected(NodeEndpoint node, CloseReason reason, long ageNanos);

  /** Called when an attempt fails before it is subscribed, {@code ageNanos} after it began. */
  public abstract void onRefused(NodeEndpoint node, CloseReason reason, long ageNanos);

  /** Schedules the first connect, to the live node at {@code nodeIndex} modulo their number. */
  public final void join(int nodeIndex, long afterNanos) {
    timer = loop.schedule(afterNanos, () -> connect(nodes -> nodeIndex % nodes));
  }

  /** Disconnects, and stays offline until each call has been matched by {@link #rejoin}. */
  public final void leave() {
    unmatchedLeaves++;
    timer.cancel(false);
    close(CloseReason.LEFT);
  }

  final void rejoin() {
    if (--unmatchedLeaves == 0 && socket == null) {
      connect(random::nextInt);
    }
  }

  public final String roomName() {
    return context.rooms().get(room);
  }

  public final boolean isSubscribed() {
    return subscribed;
  }

  /** Returns the connection; null unless it is subscribed. */
  public final @Nullable ClientWebSocket socket() {
    return subscribed ? socket : null;
  }

  public final String lastFrames() {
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
  public final void send(Template frame) {
    send(
        frame.fill(
            requireNonNull(node).placeholders(),
            Map.of(
                Placeholders.ROOM,
                roomName(),
                Placeholders.CURSOR,
                requireNonNullElse(cursor(), ""))));
  }

  @Override
  public final void sendJoin() {
    context.config().join().ifPresent(this::send);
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
  public final void onSubscribed(@Nullable String cursor) {
    if (!subscribed) {
      timer.cancel(false);
      subscribed = true;
      failures = 0;
      onJoined(requireNonNull(node), cursor);
    }
  }

  @Override
  public final void onClose(CloseReason rawReason) {
    CloseReason reason =
        rawReason.withText(
            ServerTextSanitizer.sanitize(rawReason.text(), context.config().secrets()));
    long ageNanos = System.nanoTime() - connectStartNanos;
    socket = null;
    if (subscribed) {
      subscribed = false;
      onDisconnected(requireNonNull(node), reason, ageNanos);
    } else {
      failures++;
      if (!rawReason.equals(CloseReason.LEFT)) {
        onRefused(requireNonNull(node), reason.asRefusal(), ageNanos);
      }
    }
    scheduleReconnect(reason.describe());
  }

  private void close(CloseReason reason) {
    if (socket != null) {
      socket.close(reason);
    }
  }

  private void scheduleReconnect(String failure) {
    trace.add("closed", failure);
    timer.cancel(false);
    lastFailure = failure;
    if (unmatchedLeaves == 0) {
      timer =
          loop.schedule(
              context.reconnect().waitNanos(failures, random), () -> connect(random::nextInt));
    }
  }

  private void connect(IntUnaryOperator nodeChooser) {
    List<NodeEndpoint> live = context.liveNodes().get();
    if (live.isEmpty()) {
      failures++;
      scheduleReconnect("no node is up");
      return;
    }
    NodeEndpoint chosen = live.get(nodeChooser.applyAsInt(live.size()));
    HandshakeRequest request = requestTo(chosen, handler.query());
    trace.add("called", chosen.name() + " " + request.resource());
    connectStartNanos = System.nanoTime();
    ClientWebSocket opened = new ClientWebSocket(loop, request, this);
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
