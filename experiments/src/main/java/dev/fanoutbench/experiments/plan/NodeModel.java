package dev.fanoutbench.experiments.plan;

import dev.fanoutbench.checker.plan.BinarySearch;
import dev.fanoutbench.reports.result.Figure;
import dev.fanoutbench.reports.view.NumberFormats;
import java.util.Optional;

/**
 * Projects the number of nodes from a load that one node has held.
 *
 * @param coresUsed what the node used to hold it; zero if that is unknown
 */
record NodeModel(PlanFile file, Load full, Load held, double coresUsed) {
  /** The share of a core that a node may use. The rest is for bursts and replays. */
  private static final double USABLE_SHARE = 0.7;

  private static final int MAX_NODES = 100_000;

  // The heap for which a node's default limits allow one of each.
  private static final int CLIENT_KB = 16;
  private static final int ROOM_KB = 10;
  private static final int SUBSCRIPTION_KB = 2;
  private static final int HEAP_STEP_MEGABYTES = 256;
  private static final double HEAP_MARGIN = 1.2;

  /** Returns the number of nodes; empty if no number of them would hold the load. */
  Optional<Figure> nodes() {
    double headroom = coresUsed == 0 ? 1 : Math.max(1, USABLE_SHARE / coresUsed);
    double shown = work(held, 1);
    return serving(shown * headroom)
        .map(
            count ->
                Figure.computed(
                    count + 1,
                    serving(2 * shown * headroom).orElse(count) + 1,
                    serving(shown).orElse(2 * count) + 1,
                    "one node held %s deliveries/s within the p99, on %s of a core; it is given %s of a core and at most %s clients, and one node is spare"
                        .formatted(
                            NumberFormats.count(held.deliveriesPerSecond()),
                            NumberFormats.significant(coresUsed, 2),
                            NumberFormats.significant(Math.max(coresUsed, USABLE_SHARE), 2),
                            NumberFormats.count(file.get(PlanFile.CLIENTS_PER_NODE)))));
  }

  /**
   * Returns the deliveries and the reads from Redis that each of this many nodes makes a second.
   */
  static double work(Load load, int nodes) {
    return (load.deliveriesPerSecond() + load.readsPerSecond(nodes)) / nodes;
  }

  /** Returns the heap with which each of this many nodes admits its share of a load. */
  static long heapMegabytes(Load load, int nodes) {
    double kilobytes =
        Math.max(
            load.roomsPerNode(nodes) * ROOM_KB,
            Math.max((double) load.clients * CLIENT_KB, load.subscriptions() * SUBSCRIPTION_KB)
                / nodes);
    return HEAP_STEP_MEGABYTES
        * (long) Math.ceil(HEAP_MARGIN * kilobytes / 1024 / HEAP_STEP_MEGABYTES);
  }

  private Optional<Integer> serving(double capacity) {
    int least = (int) Math.ceil((double) full.clients / file.get(PlanFile.CLIENTS_PER_NODE));
    // The margin keeps a trial of exactly the full load from falling short by rounding.
    int count =
        BinarySearch.first(
            MAX_NODES, nodes -> nodes >= least && work(full, nodes) <= capacity * 1.001);
    return count == MAX_NODES ? Optional.empty() : Optional.of(count);
  }
}
