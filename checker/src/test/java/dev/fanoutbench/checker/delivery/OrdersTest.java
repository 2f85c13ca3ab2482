package dev.fanoutbench.checker.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.checker.result.OrderAgreement;
import dev.fanoutbench.checker.result.OrderAgreement.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/**
 * Tests the comparison of message orders. In a client's events, {@code b3} is message 3 of the
 * second publisher, and {@code -} a reconnect.
 */
class OrdersTest {
  /** Two rooms, each with 20 messages of each of three publishers. */
  private static final Schedule SCHEDULE =
      Schedule.of(
          new TrafficShape(2, 0, 3, 120, TrafficShape.Arrivals.CONSTANT, 1, Duration.ofSeconds(1)),
          0);

  private static final List<String> ROOMS = List.of("first", "second");

  private static void addClient(OrderGraph graph, int client, String events) {
    ClientLog log = new ClientLog(client, 1, SCHEDULE, null, graph);
    log.connected("node", false, 0);
    for (String step : events.split(" ", -1)) {
      if (step.equals("-")) {
        log.disconnected(1);
        log.connected("node", true, 1);
      } else {
        log.arrived(
            SCHEDULE.track(1, step.charAt(0) - 'a'), Integer.parseInt(step.substring(1)), 1);
      }
    }
  }

  /** Compares the clients' orders, with each client on its own shard. */
  private static OrderAgreement ordersOf(String... clientEvents) {
    OrderGraph merged = new OrderGraph(SCHEDULE);
    for (int client = 0; client < clientEvents.length; client++) {
      OrderGraph own = new OrderGraph(SCHEDULE);
      addClient(own, client, clientEvents[client]);
      merged.addAll(own.toRecords());
    }
    return new OrderCheck(merged, SCHEDULE).agreement(ROOMS);
  }

  private static List<String> interleaving(Random random) {
    List<Character> publishers = new ArrayList<>();
    List.of('a', 'b', 'c').forEach(each -> publishers.addAll(Collections.nCopies(20, each)));
    Collections.shuffle(publishers, random);
    int[] next = new int[3];
    return publishers.stream().map(each -> each + "" + next[each - 'a']++).toList();
  }

  @Test
  void twoClientsThatDisagreeAreNamedWithTheMessages() {
    assertThat(ordersOf("a0 b0 c0 a1", "a0 b0 c0 a1", "b0 c0 a0 a1"))
        .isEqualTo(
            new OrderAgreement(
                1,
                List.of(
                    new OrderAgreement.Example(
                        "second", 0, 2, new Message(0, 0), new Message(2, 0))),
                1));
  }

  @Test
  void aDifferenceIsFoundAcrossALoss() {
    assertThat(ordersOf("a0 b0 c0", "c0 a0").differingRooms()).isOne();
  }

  @Test
  void aCycleAcrossThreeClientsCountsThoughNoTwoDisagree() {
    assertThat(ordersOf("a0 b0", "b0 c0", "c0 a0")).isEqualTo(new OrderAgreement(1, List.of(), 1));
  }

  @Test
  void replayingAMissedMessageIsNotADifferentOrder() {
    assertThat(ordersOf("a0 b0 a1", "a0 a1 - b0")).isEqualTo(OrderAgreement.SAME);
  }

  @Test
  void theSecondCopyOfARetriedPublishIsNotADifferentOrder() {
    assertThat(ordersOf("a0 b0 a0", "b0 a0")).isEqualTo(OrderAgreement.SAME);
  }

  @Test
  void consecutiveDuplicatesDoNotHideADifferentOrder() {
    assertThat(ordersOf("a0 a0 b0 b0", "b0 b0 a0 a0").differingRooms()).isOne();
  }

  @Test
  void aSwapWithinOnePublisherIsOnlyOutOfOrder() {
    assertThat(ordersOf("a0 a1 b0", "a1 a0 b0")).isEqualTo(OrderAgreement.SAME);
  }

  @Test
  void onlyTheStartOfALongRunIsComparedAndItsShareIsReported() {
    OrderGraph graph = new OrderGraph(SCHEDULE, 30);
    addClient(graph, 0, "a4 b4 a5 b5");
    addClient(graph, 1, "a4 b4 b5 a5");

    assertThat(graph.size()).isEqualTo(30);
    assertThat(new OrderCheck(graph, SCHEDULE).agreement(ROOMS))
        .isEqualTo(new OrderAgreement(0, List.of(), 0.25));
  }

  @Property(seed = "17", tries = 300)
  void aCommonOrderIsAcceptedDespiteLossDuplicatesAndReplay(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> order = interleaving(random);
    String[] clientEvents = new String[6];
    for (int client = 0; client < clientEvents.length; client++) {
      List<String> events = new ArrayList<>(List.of("-"));
      for (int at = 0; at < order.size(); at++) {
        switch (random.nextInt(20)) {
          case 0, 1, 2 -> {}
          case 3 -> events.addAll(List.of(order.get(at), order.get(at)));
          case 4 -> {
            events.add("-");
            at = Math.max(-1, at + random.nextInt(-6, 6));
          }
          default -> events.add(order.get(at));
        }
      }
      clientEvents[client] = String.join(" ", events);
    }

    assertThat(ordersOf(clientEvents)).isEqualTo(OrderAgreement.SAME);
  }

  @Property(seed = "17", tries = 300)
  void anyDifferentOrderIsFoundWithACorrectExample(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> usual = interleaving(random);
    List<String> odd = interleaving(random);
    List<List<String>> seen = new ArrayList<>(List.of(usual, usual, usual, odd));
    Collections.shuffle(seen, random);

    OrderAgreement orders =
        ordersOf(seen.stream().map(each -> String.join(" ", each)).toArray(String[]::new));

    assertThat(orders.differingRooms()).isOne();
    OrderAgreement.Example example = orders.examples().get(0);
    String first = (char) ('a' + example.first().publisher()) + "" + example.first().sequence();
    String second = (char) ('a' + example.second().publisher()) + "" + example.second().sequence();
    assertThat(seen.get(example.client())).containsSubsequence(first, second);
    assertThat(seen.get(example.otherClient())).containsSubsequence(second, first);
  }
}
