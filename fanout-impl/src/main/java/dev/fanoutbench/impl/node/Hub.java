package dev.fanoutbench.impl.node;

import dev.fanoutbench.impl.support.Threads;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** Joins sockets to rooms, and winds them down. Safe to use from any thread. */
public final class Hub {
  private static final String RESTARTING = "the node is stopping";

  private static final Socket.Listener REFUSED =
      new Socket.Listener() {
        @Override
        public void text(byte[] utf8) {}

        @Override
        public void pong() {}

        @Override
        public void closed() {}
      };

  private final Set<Client> clients = ConcurrentHashMap.newKeySet();
  private final Semaphore freeSlots;
  private final Shared shared;
  private final Rooms rooms;
  private final Sink sink;
  private volatile boolean stopping;

  public Hub(Source source, Sink sink, Limits limits, Metrics metrics) {
    this.freeSlots = new Semaphore(limits.capacity().clients());
    this.shared = new Shared(limits, metrics);
    this.rooms = new Rooms(source, shared);
    this.sink = sink;
  }

  public Limits limits() {
    return shared.limits();
  }

  public ReceiveBudget receiveBudget() {
    return shared.receiveBudget();
  }

  public Metrics metrics() {
    return shared.metrics();
  }

  /**
   * Takes a socket whose handshake asked for {@code target}, on the socket's loop. A refusal is a
   * close frame and not an HTTP status, because browsers show scripts only the former.
   */
  public Socket.Listener accept(Socket socket, String target) {
    Request request;
    try {
      request = Request.parse(target);
    } catch (IllegalArgumentException e) {
      socket.close(CloseCode.BAD_REQUEST, String.valueOf(e.getMessage()));
      return REFUSED;
    }
    if (!freeSlots.tryAcquire()) {
      return refuseAsFull(socket, limits().capacity().clients() + " clients");
    }
    Room room = rooms.enter(request.room());
    if (room == null) {
      freeSlots.release();
      return refuseAsFull(socket, limits().capacity().rooms() + " rooms");
    }
    Client client = new Client(socket, request, room, rooms, sink, shared);
    clients.add(client);
    shared.metrics().connections.increment();
    Threads.then(
        client.disconnected(),
        gone -> {
          clients.remove(client);
          // Texts that Redis has yet to answer keep the client in memory.
          Threads.then(client.stopPublishing(), answered -> freeSlots.release());
          shared.metrics().connections.decrement();
        });
    if (stopping) {
      client.close(CloseCode.RESTARTING, RESTARTING);
    } else {
      client.join();
    }
    return client;
  }

  public boolean isStopping() {
    return stopping;
  }

  /** Refuses new clients and new texts. Completes when every text taken has been answered. */
  public CompletableFuture<Void> stopPublishing() {
    stopping = true;
    return onEveryClient(Client::stopPublishing);
  }

  /** Completes when all that the source delivered has been written to the sockets. */
  public CompletableFuture<Void> sent() {
    return rooms.sent();
  }

  /** Tells every client to come back, and completes when they have gone. */
  public CompletableFuture<Void> dismiss() {
    return onEveryClient(
        client -> {
          client.close(CloseCode.RESTARTING, RESTARTING);
          return client.disconnected();
        });
  }

  private Socket.Listener refuseAsFull(Socket socket, String limit) {
    shared.metrics().refusedClients.increment();
    socket.close(CloseCode.TRY_AGAIN, "the node is full: at most " + limit);
    return REFUSED;
  }

  private CompletableFuture<Void> onEveryClient(Function<Client, CompletableFuture<Void>> action) {
    return CompletableFuture.allOf(
        clients.stream()
            .map(
                client ->
                    CompletableFuture.completedFuture(client)
                        .thenComposeAsync(action, client.loop()::execute))
            .toArray(CompletableFuture<?>[]::new));
  }
}
