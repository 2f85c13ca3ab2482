package dev.fanoutbench.reports.map;

import dev.fanoutbench.checker.result.History;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/**
 * The order of a run's clients on its map: grouped by room, and then by the node that they first
 * connected to.
 */
final class MapRowOrder {
  private record Group(String room, String node) {}

  private final Map<String, SortedMap<String, Integer>> sizes = new LinkedHashMap<>();
  private int clients;
  private double lastDueMs;

  void add(History.Client client) {
    Group group = groupOf(client);
    sizes.computeIfAbsent(group.room, room -> new TreeMap<>()).merge(group.node, 1, Integer::sum);
    clients++;
    client.ranges().forEach(range -> lastDueMs = Math.max(lastDueMs, range.toMs()));
  }

  int clients() {
    return clients;
  }

  double lastDueMs() {
    return lastDueMs;
  }

  /** Returns the position of each room's first client, in order. */
  Map<String, Integer> roomStarts() {
    Map<String, Integer> starts = new LinkedHashMap<>();
    groupStarts().forEach((group, start) -> starts.putIfAbsent(group.room, start));
    return starts;
  }

  /** Returns a function that assigns positions. Call it once per client, in the order of adding. */
  ToIntFunction<History.Client> positionAssigner() {
    Map<Group, Integer> next = groupStarts();
    return client -> next.merge(groupOf(client), 1, Integer::sum) - 1;
  }

  private Map<Group, Integer> groupStarts() {
    Map<Group, Integer> starts = new LinkedHashMap<>();
    int position = 0;
    for (Map.Entry<String, SortedMap<String, Integer>> room : sizes.entrySet()) {
      for (Map.Entry<String, Integer> node : room.getValue().entrySet()) {
        starts.put(new Group(room.getKey(), node.getKey()), position);
        position += node.getValue();
      }
    }
    return starts;
  }

  private static Group groupOf(History.Client client) {
    return new Group(
        client.room(), client.connections().isEmpty() ? "" : client.connections().get(0).node());
  }
}
