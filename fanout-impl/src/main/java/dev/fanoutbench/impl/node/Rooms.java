package dev.fanoutbench.impl.node;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The open rooms. A room opens with its first client and is freed with its last. */
final class Rooms {
  private record Occupied(Room room, int clients) {}

  private final Map<String, Occupied> rooms = new HashMap<>();
  private final Source source;
  private final Shared shared;

  Rooms(Source source, Shared shared) {
    this.source = source;
    this.shared = shared;
  }

  /** Returns null if the room is not open, and the node has as many as it may. */
  synchronized @Nullable Room enter(String name) {
    Occupied before = rooms.get(name);
    if (before == null && rooms.size() >= shared.limits().capacity().rooms()) {
      return null;
    }
    Room room = before == null ? new Room(name, shared) : before.room;
    if (before == null) {
      room.open(source);
    }
    rooms.put(name, new Occupied(room, before == null ? 1 : before.clients + 1));
    return room;
  }

  synchronized void leave(Room room) {
    int clients = requireNonNull(rooms.get(room.name())).clients - 1;
    if (clients > 0) {
      rooms.put(room.name(), new Occupied(room, clients));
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
