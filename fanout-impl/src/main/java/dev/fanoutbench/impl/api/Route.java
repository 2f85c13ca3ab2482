package dev.fanoutbench.impl.api;

import dev.fanoutbench.impl.format.RoomName;
import dev.fanoutbench.support.EnumNames;

/**
 * Assigns a strategy to the rooms whose names match a pattern.
 *
 * @param rooms a room name in which each {@code *} matches any sequence of characters
 */
public record Route(String rooms, Strategy strategy) {
  public Route {
    RoomName.checked(rooms.replace('*', '.'));
  }

  /** Parses a route of the form {@code typing-*=pubsub}. */
  public static Route parse(String text) {
    String[] roomsAndStrategy = text.split("=", -1);
    if (roomsAndStrategy.length != 2) {
      throw new IllegalArgumentException("\"" + text + "\" is not a route like typing-*=pubsub");
    }
    return new Route(
        roomsAndStrategy[0].strip(), EnumNames.parse(Strategy.class, roomsAndStrategy[1]));
  }

  public boolean matches(String room) {
    String[] parts = rooms.split("\\*", -1);
    if (parts.length == 1 || !room.startsWith(parts[0])) {
      return room.equals(rooms);
    }
    int matched = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      int found = room.indexOf(parts[i], matched);
      if (found < 0) {
        return false;
      }
      matched = found + parts[i].length();
    }
    return room.substring(matched).endsWith(parts[parts.length - 1]);
  }

  @Override
  public String toString() {
    return rooms + "=" + strategy;
  }
}
