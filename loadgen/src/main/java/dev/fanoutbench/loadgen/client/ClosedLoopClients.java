package dev.fanoutbench.loadgen.client;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.protocol.ConnectOptions;
import dev.fanoutbench.loadgen.protocol.FanoutFrameParser;
import dev.fanoutbench.loadgen.transport.ClientConnection;
import dev.fanoutbench.loadgen.transport.ClientLoop;
import dev.fanoutbench.loadgen.transport.HandshakeRequest;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.payload.Marker;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Clients for benchmarks that wait for each delivery. Messages go to the rooms in turn. Every
 * client must get every message of its room once and in order, or the next wait fails. One thread
 * uses it.
 */
public final class ClosedLoopClients implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final RunWarnings diagnostics = new RunWarnings();
  private final ClientLoop loop = new ClientLoop("fanout-clients", diagnostics);
  private final NodeEndpoint node;
  private final List<String> rooms;
  private final Marker marker;
  private final Progress subscriptions = new Progress();
  private final Progress deliveries = new Progress();
  private final List<ClientConnection> sockets = new ArrayList<>();
  private long joined;
  private volatile @Nullable String firstCursor;

  public ClosedLoopClients(NodeEndpoint node, List<String> rooms, Marker marker) {
    this.node = node;
    this.rooms = rooms;
    this.marker = marker;
  }

  /** Adds clients to a room, and waits until they are subscribed. Each expects all its messages. */
  public void join(int room, int clients, boolean resuming) {
    Map<String, String> query = resuming ? Map.of("after", requireNonNull(firstCursor)) : Map.of();
    HandshakeRequest request =
        HandshakeRequest.to(
            node,
            node.url(),
            Map.of(Placeholders.ROOM, rooms.get(room)),
            ConnectOptions.WEBSOCKET.withQuery(query),
            ClientConfig.BUILT_IN);
    for (int i = 0; i < clients; i++) {
      loop.execute(() -> sockets.add(ClientConnection.open(loop, request, new Client(room))));
      subscriptions.await(++joined, "subscriptions");
    }
  }

  /** Disconnects the client that joined last. */
  public void leave() {
    loop.execute(() -> sockets.remove(sockets.size() - 1).close(CloseReason.LEFT));
  }

  /** Waits until {@code total} messages have arrived, summed over all clients past and present. */
  public void awaitDeliveries(long total) {
    deliveries.await(total, "deliveries");
  }

  @Override
  public void close() {
    loop.close();
  }

  private void fail(String cause) {
    diagnostics.invalidate(cause);
    subscriptions.wake();
    deliveries.wake();
  }

  /** A counter that the event loop increments and the calling thread waits on. */
  private final class Progress {
    private final AtomicLong count = new AtomicLong();
    private volatile long target;
    private volatile @Nullable Thread waiter;

    void advance() {
      if (count.incrementAndGet() == target) {
        wake();
      }
    }

    void wake() {
      LockSupport.unpark(waiter);
    }

    void await(long total, String what) {
      waiter = Thread.currentThread();
      target = total;
      long deadline = System.nanoTime() + TIMEOUT.toNanos();
      while (count.get() < total && diagnostics.valid() && deadline - System.nanoTime() > 0) {
        LockSupport.parkNanos(deadline - System.nanoTime());
      }
      if (!diagnostics.valid()) {
        throw new IllegalStateException(diagnostics.warnings().get(0));
      }
      if (count.get() < total) {
        throw new IllegalStateException(
            (total - count.get()) + " " + what + " did not come in " + Units.format(TIMEOUT));
      }
    }
  }

  private final class Client implements ClientConnection.Listener, FanoutFrameParser.Listener {
    private int next;

    Client(int room) {
      next = room;
    }

    @Override
    public void onRead(int bytes) {}

    @Override
    public void onData(byte[] bytes, int from, int to) {
      FanoutFrameParser.read(bytes, from, to, this);
    }

    @Override
    public void onSubscribed(@Nullable String cursor) {
      if (firstCursor == null) {
        firstCursor = cursor;
      }
      subscriptions.advance();
    }

    @Override
    public void onMessage(byte[] bytes, int from, int to) {
      int sequence = Marker.sequence(marker.find(bytes, from, to));
      if (sequence == next) {
        next += rooms.size();
        deliveries.advance();
      } else {
        fail("a client got message " + sequence + " in place of " + next);
      }
    }

    @Override
    public void onClose(CloseReason reason) {
      if (!reason.equals(CloseReason.LEFT)) {
        fail("a client was disconnected: " + reason.describe());
      }
    }
  }
}
