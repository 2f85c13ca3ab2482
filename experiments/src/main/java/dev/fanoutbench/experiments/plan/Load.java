package dev.fanoutbench.experiments.plan;

import dev.fanoutbench.checker.plan.Population;
import dev.fanoutbench.checker.plan.RoomSizes;
import dev.fanoutbench.reports.result.PlanResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A population and its traffic, at the product's size or at a smaller one. Immutable. */
final class Load {
  /** Rooms of about one size and rate. */
  record RoomGroup(int rooms, double members, double rate) {
    double deliveriesPerSecond() {
      return rooms * members * rate;
    }
  }

  /** A group's last room has at most this many times the number of its first. */
  private static final double GROUP_GROWTH = 1.02;

  final int clients;
  final int rooms;
  final int roomsPerClient;
  final double sizeSkew;
  final double skew;
  final double rate;
  final long payload;
  private final List<RoomGroup> groups = new ArrayList<>();

  Load(
      int clients,
      int rooms,
      int roomsPerClient,
      double sizeSkew,
      double skew,
      double rate,
      long payload) {
    this.clients = clients;
    this.rooms = rooms;
    this.roomsPerClient = roomsPerClient;
    this.sizeSkew = sizeSkew;
    this.skew = skew;
    this.rate = rate;
    this.payload = payload;
    int[] sizes =
        RoomSizes.of(
            new Population(
                clients, rooms, roomsPerClient, sizeSkew, Optional.empty(), Optional.empty()));
    double allWeight = weightOf(0, rooms);
    for (int from = 0, to; from < rooms; from = to) {
      to = (int) Math.min(rooms, Math.max(from + 1, from * GROUP_GROWTH));
      groups.add(
          new RoomGroup(
              to - from,
              Arrays.stream(sizes, from, to).average().orElseThrow(),
              rate * weightOf(from, to) / allWeight / (to - from)));
    }
  }

  /** Returns a load of the same shape, with other counts. */
  Load with(int otherClients, int otherRooms, double otherRate) {
    return new Load(otherClients, otherRooms, roomsPerClient, sizeSkew, skew, otherRate, payload);
  }

  Load withRate(double other) {
    return with(clients, rooms, other);
  }

  List<RoomGroup> groups() {
    return List.copyOf(groups);
  }

  double subscriptions() {
    return (double) clients * roomsPerClient;
  }

  double deliveriesPerSecond() {
    return groups.stream().mapToDouble(RoomGroup::deliveriesPerSecond).sum();
  }

  /** Returns the messages a second that this many nodes read from Redis, all together. */
  double readsPerSecond(int nodes) {
    return groups.stream()
        .mapToDouble(group -> group.rooms * group.rate * nodes * shareOfNodesWith(group, nodes))
        .sum();
  }

  /** Returns how many rooms have a member on one of this many nodes. */
  double roomsPerNode(int nodes) {
    return groups.stream().mapToDouble(group -> group.rooms * shareOfNodesWith(group, nodes)).sum();
  }

  PlanResult.Size size() {
    return new PlanResult.Size(clients, rooms, rate, deliveriesPerSecond());
  }

  private static double shareOfNodesWith(RoomGroup group, int nodes) {
    return group.members < 1 ? group.members / nodes : 1 - Math.pow(1 - 1.0 / nodes, group.members);
  }

  private double weightOf(int fromRoom, int toRoom) {
    return IntStream.range(fromRoom, toRoom).mapToDouble(room -> Math.pow(room + 1, -skew)).sum();
  }
}
