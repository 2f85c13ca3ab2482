package dev.fanoutbench.checker.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ShardAssignmentTest {
  @Property(seed = "20261226", tries = 300)
  void clientsAreSplitEvenlyAndEveryTrackHasATimedClient(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 200) int clients,
      @ForAll @IntRange(min = 1, max = 12) int rooms,
      @ForAll @IntRange(min = 1, max = 4) int publishers,
      @ForAll @IntRange(min = 1, max = 9) int shards) {
    Schedule schedule = schedule(rooms, publishers);
    ShardAssignment assignment =
        ShardAssignment.of(
            schedule, Subscriptions.roundRobin(clients, schedule.rooms()), shards, seed);

    int[] sizes = new int[shards];
    IntStream.range(0, clients).forEach(client -> sizes[assignment.shardOfClient(client)]++);
    assertThat(IntStream.of(sizes))
        .allMatch(size -> size == clients / shards || size == clients / shards + 1);
    assertThat(
            IntStream.range(0, schedule.tracks()).filter(track -> schedule.roomOf(track) < clients))
        .allMatch(
            track ->
                IntStream.range(0, clients)
                    .anyMatch(
                        client ->
                            client % rooms == schedule.roomOf(track)
                                && assignment.isTimed(client, track)));
  }

  @Test
  void timedClientsAreSpreadEvenlyOverNodes() {
    int nodes = 4;
    ShardAssignment assignment =
        ShardAssignment.of(schedule(1, 1), Subscriptions.roundRobin(4000, 1), nodes, 1);

    int[] timed = new int[nodes];
    IntStream.range(0, 4000)
        .filter(client -> assignment.isTimed(client, 0))
        .forEach(client -> timed[client % nodes]++);

    assertThat(IntStream.of(timed)).allMatch(count -> Math.abs(count - 250) < 50);
  }

  @Test
  void tracksAreSplitEvenlyOverShards() {
    ShardAssignment assignment =
        ShardAssignment.of(schedule(3, 2), Subscriptions.roundRobin(30, 3), 3, 1);

    assertThat(IntStream.range(0, 6).map(assignment::shardOfTrack))
        .containsExactlyInAnyOrder(0, 0, 1, 1, 2, 2);
  }

  private static Schedule schedule(int rooms, int publishers) {
    return Schedule.of(
        new TrafficShape(
            rooms, 0, publishers, 120, TrafficShape.Arrivals.CONSTANT, 1, Duration.ofSeconds(1)),
        0);
  }
}
