package dev.fanoutbench.checker.delivery;

import static dev.fanoutbench.checker.history.OrderGraph.EDGES;
import static dev.fanoutbench.checker.history.OrderGraph.NONE;

import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.result.OrderAgreement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the rooms for which the {@link OrderGraph} has a cycle, and two clients that disagree. */
final class OrderCheck {
  private static final int MAX_EXAMPLES = 5;

  /** The search for an example starts from at most this many messages of a room. */
  private static final int MAX_STARTS = 1000;

  /** The search follows at most this many edges from each start. */
  private static final int MAX_STEPS = 1000;

  private final OrderGraph graph;
  private final Schedule schedule;

  /** For each message, the number of incoming edges that a topological sort could not remove. */
  private final int[] edgesInto;

  OrderCheck(OrderGraph graph, Schedule schedule) {
    this.graph = graph;
    this.schedule = schedule;
    edgesInto = new int[graph.size()];
    sortTopologically();
  }

  OrderAgreement agreement(List<String> rooms) {
    long differing = 0;
    List<OrderAgreement.Example> examples = new ArrayList<>();
    for (int room = 0; room < rooms.size(); room++) {
      int[] unsorted =
          IntStream.range(
                  graph.firstOf(schedule.track(room, 0)),
                  graph.firstOf(schedule.track(room + 1, 0)))
              .filter(message -> edgesInto[message] > 0)
              .limit(MAX_STARTS)
              .toArray();
      if (unsorted.length > 0 && ++differing <= MAX_EXAMPLES) {
        example(rooms.get(room), unsorted).ifPresent(examples::add);
      }
    }
    return new OrderAgreement(differing, examples, graph.comparedShare());
  }

  private void sortTopologically() {
    for (int message = 0; message < graph.size(); message++) {
      for (int edge = 0; edge < EDGES; edge++) {
        if (target(message, edge) != NONE) {
          edgesInto[target(message, edge)]++;
        }
      }
    }
    int[] ready = new int[graph.size()];
    int count = 0;
    for (int message = 0; message < graph.size(); message++) {
      if (edgesInto[message] == 0) {
        ready[count++] = message;
      }
    }
    while (count > 0) {
      int message = ready[--count];
      for (int edge = 0; edge < EDGES; edge++) {
        int next = target(message, edge);
        if (next != NONE && --edgesInto[next] == 0) {
          ready[count++] = next;
        }
      }
    }
  }

  /** Finds two clients that disagree. Empty if there are none, as when each cycle takes three. */
  private Optional<OrderAgreement.Example> example(String room, int[] starts) {
    return IntStream.of(starts)
        .boxed()
        .flatMap(
            first ->
                IntStream.range(0, EDGES)
                    .filter(edge -> target(first, edge) != NONE)
                    .mapToObj(edge -> follow(room, first, graph.client(first, edge))))
        .flatMap(Optional::stream)
        .findFirst();
  }

  /** Follows one client's order from {@code first} to a message that another saw just before it. */
  private Optional<OrderAgreement.Example> follow(String room, int first, int client) {
    int second = first;
    for (int step = 0; step < MAX_STEPS && second != NONE; step++) {
      int next = NONE;
      for (int edge = 0; edge < EDGES; edge++) {
        int seenBy = graph.client(second, edge);
        if (target(second, edge) == first) {
          return Optional.of(
              new OrderAgreement.Example(room, client, seenBy, message(first), message(second)));
        }
        next = seenBy == client && target(second, edge) != NONE ? target(second, edge) : next;
      }
      second = next;
    }
    return Optional.empty();
  }

  /** Returns an edge's target. A duplicated message has no outgoing edges, so is in no cycle. */
  private int target(int message, int edge) {
    return graph.isRepeated(message) ? NONE : graph.target(message, edge);
  }

  private OrderAgreement.Message message(int number) {
    int track = graph.trackOf(number);
    return new OrderAgreement.Message(schedule.publisherOf(track), number - graph.firstOf(track));
  }
}
