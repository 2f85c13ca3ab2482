package dev.fanoutbench.checker.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScheduleTest {
  private static Schedule schedule(
      int rooms, double skew, TrafficShape.Arrivals arrivals, long seed) {
    return Schedule.of(
        new TrafficShape(rooms, skew, 2, 1000, arrivals, 100, Duration.ofSeconds(10)), seed);
  }

  private static List<Long> times(Schedule schedule) {
    List<Long> times = new ArrayList<>();
    schedule.forEach((track, sequence) -> times.add(schedule.dueNanos(track, sequence)));
    return times;
  }

  @ParameterizedTest
  @EnumSource(TrafficShape.Arrivals.class)
  void messagesAreDueInOrderAtTheGivenRate(TrafficShape.Arrivals arrivals) {
    assertThat(times(schedule(3, 0, arrivals, 1)))
        .hasSize(10_000)
        .isSorted()
        .allMatch(nanos -> nanos >= 0 && nanos < 10_000_000_000L);
  }

  @Test
  void aRoomBurstIsDueAtOnceInOneRoom() {
    Schedule schedule =
        Schedule.of(
            new TrafficShape(
                100, 0, 2, 100, TrafficShape.Arrivals.ROOM_BURSTS, 20, Duration.ofSeconds(2)),
            1);
    Map<Long, List<Integer>> roomsByTime = new HashMap<>();
    schedule.forEach(
        (track, sequence) ->
            roomsByTime
                .computeIfAbsent(schedule.dueNanos(track, sequence), nanos -> new ArrayList<>())
                .add(schedule.roomOf(track)));
    assertThat(roomsByTime.values())
        .hasSize(10)
        .allSatisfy(rooms -> assertThat(rooms).hasSize(20).containsOnly(rooms.get(0)));
    assertThat(Set.copyOf(roomsByTime.values())).hasSizeGreaterThan(5);
  }

  @Test
  void theSeedDeterminesTheDueTimes() {
    List<Long> first = times(schedule(3, 0, TrafficShape.Arrivals.POISSON, 1));
    assertThat(times(schedule(3, 0, TrafficShape.Arrivals.POISSON, 1))).isEqualTo(first);
    assertThat(times(schedule(3, 0, TrafficShape.Arrivals.POISSON, 2))).isNotEqualTo(first);
  }

  @Test
  void aBurstIsDueAtOnce() {
    assertThat(Set.copyOf(times(schedule(1, 0, TrafficShape.Arrivals.BURSTY, 1)))).hasSize(100);
  }

  @Test
  void skewGivesTheFirstRoomTheMost() {
    Schedule skewed = schedule(2, 1, TrafficShape.Arrivals.CONSTANT, 1);
    assertThat(skewed.messagesInRoom(0)).isCloseTo(6667, withinPercentage(3));
    assertThat(schedule(2, 0, TrafficShape.Arrivals.CONSTANT, 1).messagesInRoom(0)).isEqualTo(5000);
  }
}
