package dev.fanoutbench.reports.map;

import dev.fanoutbench.checker.result.History;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/**
 * The order of a run's clients on its map. A room's clients stand together, and within it those
 * that began on one node.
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

  /** The first place of each room, in order. */
  Map<String, Integer> roomStarts() {
    Map<String, Integer> starts = new LinkedHashMap<>();
    groupStarts().forEach((group, start) -> starts.putIfAbsent(group.room, start));
    return starts;
  }

  /** Gives out the places, to the clients in the order in which they were added. */
  ToIntFunction<History.Client> usher() {
    Map<Group, Integer> next = groupStarts();
    return client -> next.merge(groupOf(client), 1, Integer::sum) - 1;
  }

  private Map<Group, Integer> groupStarts() {
    Map<Group, Integer> starts = new LinkedHashMap<>();
    int place = 0;
    for (Map.Entry<String, SortedMap<String, Integer>> room : sizes.entrySet()) {
      for (Map.Entry<String, Integer> node : room.getValue().entrySet()) {
        starts.put(new Group(room.getKey(), node.getKey()), place);
        place += node.getValue();
      }
    }
    return starts;
  }

  private static Group groupOf(History.Client client) {
    return new Group(
        client.room(), client.connections().isEmpty() ? "" : client.connections().get(0).node());
  }
}
