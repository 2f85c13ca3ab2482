package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.CloseCode;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Joins sockets to rooms, and drains and closes them at shutdown. Thread-safe. */
public final class RoomHub {
  private static final String RESTARTING = "the node is stopping";

  private static final ClientSocket.Listener REFUSED =
      new ClientSocket.Listener() {
        @Override
        public void text(byte[] utf8) {}

        @Override
        public void pong() {}

        @Override
        public void closed() {}
      };

  private final Set<ClientSession> clients = ConcurrentHashMap.newKeySet();
  private final Semaphore freeSlots;
  private final NodeContext context;
  private final RoomRegistry rooms;
  private final MessageSink sink;
  private final AccessControl accessControl;
  private volatile boolean draining;
  private volatile boolean stopping;

  public RoomHub(
      MessageSource source,
      MessageSink sink,
      ClientLimits limits,
      AccessControl accessControl,
      NodeMetrics metrics) {
    this.accessControl = accessControl;
    this.freeSlots = new Semaphore(limits.capacity().clients());
    this.context = new NodeContext(limits, metrics);
    this.rooms = new RoomRegistry(source, context);
    this.sink = sink;
  }

  public ClientLimits limits() {
    return context.limits();
  }

  public ReceiveBudget receiveBudget() {
    return context.receiveBudget();
  }

  public NodeMetrics metrics() {
    return context.metrics();
  }

  /**
   * Accepts a socket whose handshake asked for {@code target}. Runs on the socket's loop. A refusal
   * is a close frame, because browsers hide the HTTP status of a handshake from scripts.
   */
  public ClientSocket.Listener accept(
      ClientSocket socket, String target, Map<String, List<String>> headers) {
    ConnectRequest request;
    try {
      request = ConnectRequest.parse(target);
    } catch (IllegalArgumentException e) {
      socket.close(CloseCode.BAD_REQUEST, String.valueOf(e.getMessage()));
      return REFUSED;
    }
    AccessCheck access = AccessCheck.of(accessControl, request, headers, context.metrics());
    if (access == null) {
      return refuse(socket, AccessCheck.FAILED);
    }
    if (!freeSlots.tryAcquire()) {
      return refuse(
          socket, "the node is full: at most " + limits().capacity().clients() + " clients");
    }
    ClientSession client = new ClientSession(socket, request, access, rooms, sink, context);
    clients.add(client);
    context.metrics().connections.increment();
    Threads.then(
        client.disconnected(),
        gone -> {
          clients.remove(client);
          // Pending publishes keep the client in memory, so it keeps its slot until they end.
          Threads.then(client.stopPublishing(), answered -> freeSlots.release());
          context.metrics().connections.decrement();
        });
    if (isStopping()) {
      client.close(CloseCode.RESTARTING, RESTARTING);
    } else {
      client.start(request.joins());
    }
    return client;
  }

  /** Whether a room has clients on this node. */
  public boolean isOpen(String room) {
    return rooms.isOpen(room);
  }

  public boolean isStopping() {
    return draining || stopping;
  }

  /**
   * Refuses new clients, and closes the others with code 1012 at even intervals, each once its
   * accepted messages are answered. Completes when all have disconnected.
   */
  public CompletableFuture<Void> closeClientsOver(Duration time) {
    draining = true;
    Duration interval = time.dividedBy(Math.max(1, clients.size()));
    AtomicInteger turns = new AtomicInteger();
    return onEveryClient(
        client -> {
          Runnable close = () -> client.close(CloseCode.RESTARTING, RESTARTING);
          var unused =
              client
                  .loop()
                  .after(
                      interval.multipliedBy(turns.getAndIncrement()),
                      () -> Threads.then(client.stopPublishing(), answered -> close.run()));
          return client.disconnected();
        });
  }

  /** Refuses new clients and messages. Completes when all accepted messages are answered. */
  public CompletableFuture<Void> stopPublishing() {
    stopping = true;
    return onEveryClient(ClientSession::stopPublishing);
  }

  /** Completes when all frames that the source delivered have been written to the sockets. */
  public CompletableFuture<Void> sent() {
    return rooms.sent();
  }

  /** Closes every client with code 1012, and completes when all have disconnected. */
  public CompletableFuture<Void> closeAllClients() {
    return onEveryClient(
        client -> {
          client.close(CloseCode.RESTARTING, RESTARTING);
          return client.disconnected();
        });
  }

  private ClientSocket.Listener refuse(ClientSocket socket, String reason) {
    context.metrics().refusedClients.increment();
    socket.close(CloseCode.TRY_AGAIN, reason);
    return REFUSED;
  }

  private CompletableFuture<Void> onEveryClient(
      Function<ClientSession, CompletableFuture<Void>> action) {
    return CompletableFuture.allOf(
        clients.stream()
            .map(
                client ->
                    CompletableFuture.completedFuture(client)
                        .thenComposeAsync(action, client.loop()::execute))
            .toArray(CompletableFuture<?>[]::new));
  }
}
