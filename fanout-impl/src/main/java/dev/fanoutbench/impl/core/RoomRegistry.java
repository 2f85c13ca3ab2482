package dev.fanoutbench.impl.core;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The open rooms. A room opens with its first client and is freed with its last. */
final class RoomRegistry {
  private record OpenRoom(Room room, int clients) {}

  private final Map<String, OpenRoom> rooms = new HashMap<>();
  private final MessageSource source;
  private final NodeContext context;

  RoomRegistry(MessageSource source, NodeContext context) {
    this.source = source;
    this.context = context;
  }

  /** Counts a client into a room. Returns null if opening it would exceed the room limit. */
  synchronized @Nullable Room enter(String name) {
    OpenRoom before = rooms.get(name);
    if (before == null && rooms.size() >= context.limits().capacity().rooms()) {
      return null;
    }
    Room room = before == null ? new Room(name, context) : before.room;
    if (before == null) {
      room.open(source);
    }
    rooms.put(name, new OpenRoom(room, before == null ? 1 : before.clients + 1));
    return room;
  }

  synchronized void leave(Room room) {
    int clients = requireNonNull(rooms.get(room.name())).clients - 1;
    if (clients > 0) {
      rooms.put(room.name(), new OpenRoom(room, clients));
    } else {
      rooms.remove(room.name());
      room.close();
    }
  }

  synchronized CompletableFuture<Void> sent() {
    return CompletableFuture.allOf(
        rooms.values().stream().map(open -> open.room.sent()).toArray(CompletableFuture<?>[]::new));
  }
}
