package dev.fanoutbench.impl.core;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The open rooms. A room opens with its first client and is freed with its last. */
final class RoomRegistry {
  /** The node cannot take another room or subscription. The message is for the client. */
  static final class Full extends Exception {
    Full(String limit) {
      super("the node is full: at most " + limit, null, false, false);
    }
  }

  private record OpenRoom(Room room, int clients) {}

  private final Map<String, OpenRoom> rooms = new HashMap<>();
  private final MessageSource source;
  private final NodeContext context;
  private int subscriptions;

  RoomRegistry(MessageSource source, NodeContext context) {
    this.source = source;
    this.context = context;
  }

  /** Counts a client into a room. */
  synchronized Room enter(String name) throws Full {
    NodeCapacity capacity = context.limits().capacity();
    OpenRoom before = rooms.get(name);
    if (before == null && rooms.size() >= capacity.rooms()) {
      throw new Full(capacity.rooms() + " rooms");
    }
    if (subscriptions >= capacity.subscriptions()) {
      throw new Full(capacity.subscriptions() + " subscriptions");
    }
    subscriptions++;
    context.metrics().subscriptions.increment();
    Room room = before == null ? new Room(name, context) : before.room;
    if (before == null) {
      room.open(source);
    }
    rooms.put(name, new OpenRoom(room, before == null ? 1 : before.clients + 1));
    return room;
  }

  synchronized void leave(Room room) {
    subscriptions--;
    context.metrics().subscriptions.decrement();
    int clients = requireNonNull(rooms.get(room.name())).clients - 1;
    if (clients > 0) {
      rooms.put(room.name(), new OpenRoom(room, clients));
    } else {
      rooms.remove(room.name());
      room.close();
    }
  }

  synchronized boolean isOpen(String name) {
    return rooms.containsKey(name);
  }

  synchronized CompletableFuture<Void> sent() {
    return CompletableFuture.allOf(
        rooms.values().stream().map(open -> open.room.sent()).toArray(CompletableFuture<?>[]::new));
  }
}
