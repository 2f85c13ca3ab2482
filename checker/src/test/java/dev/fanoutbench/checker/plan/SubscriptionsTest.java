package dev.fanoutbench.checker.plan;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fanoutbench.checker.plan.Subscriptions.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SubscriptionsTest {
  private static final long LENGTH_NANOS = SECONDS.toNanos(100);

  private static Subscriptions of(
      int clients, int rooms, int each, double skew, Duration stay, long seed) {
    return Subscriptions.of(
        new Population(clients, rooms, each, skew, Optional.ofNullable(stay), Optional.empty()),
        LENGTH_NANOS,
        seed);
  }

  @Test
  void byDefaultClientsTakeTheRoomsInTurn() {
    Subscriptions plain = Subscriptions.roundRobin(10, 4);
    assertThat(plain.of(6))
        .containsExactly(new Subscription(2, Subscriptions.FROM_SET_UP, Subscriptions.TO_THE_END));
    assertThat(IntStream.range(0, 4).map(plain::sizeOf)).containsExactly(3, 3, 2, 2);
  }

  @Test
  void sizesFollowTheSkewBetweenOneAndEveryClient() {
    assertThat(IntStream.range(0, 4).map(of(25, 4, 1, 1, null, 0)::sizeOf))
        .containsExactly(12, 6, 4, 3);
    assertThat(IntStream.range(0, 6).map(of(10, 6, 2, 5, null, 0)::sizeOf))
        .containsExactly(10, 6, 1, 1, 1, 1);
  }

  @Property(seed = "1", tries = 200)
  void everyClientIsAlwaysInItsNumberOfDifferentRooms(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 30) int clients,
      @ForAll @IntRange(min = 1, max = 6) int each,
      @ForAll @IntRange(min = 1, max = 40) int otherRooms,
      @ForAll @DoubleRange(min = 0, max = 5) double skew) {
    Subscriptions plan = of(clients, each + otherRooms, each, skew, Duration.ofSeconds(30), seed);
    int[] members = new int[each + otherRooms];
    for (int client = 0; client < clients; client++) {
      List<Subscription> own = plan.of(client);
      assertThat(own)
          .isEqualTo(
              of(clients, each + otherRooms, each, skew, Duration.ofSeconds(30), seed).of(client));
      plan.firstRoomsOf(client).forEach(room -> members[room]++);
      for (Subscription joined : own) {
        long nanos = joined.joinNanos();
        assertThat(
                own.stream()
                    .filter(stay -> stay.joinNanos() <= nanos && nanos < stay.leaveNanos())
                    .map(Subscription::room))
            .hasSize(each)
            .doesNotHaveDuplicates();
      }
    }
    assertThat(members).isEqualTo(IntStream.range(0, members.length).map(plan::sizeOf).toArray());
  }

  @Test
  void clientsMoveAsOftenAsTheMeanStaySays() {
    Subscriptions plan = of(1000, 50, 3, 1, Duration.ofSeconds(10), 7);
    assertThat(IntStream.range(0, 1000).mapToDouble(client -> plan.of(client).size()).sum())
        .isCloseTo(33_000, withinPercentage(2));
  }
}
