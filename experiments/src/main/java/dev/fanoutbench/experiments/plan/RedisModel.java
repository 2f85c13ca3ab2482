package dev.fanoutbench.experiments.plan;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.reports.result.Figure;
import dev.fanoutbench.reports.result.ResourceSample;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Projects the memory and CPU that a strategy takes in Redis, from its runs at two sizes. */
record RedisModel(PlanFile file, Load full, Strategy strategy, SizeRun small, SizeRun large) {
  /** What Redis's CPU time differs by between equal runs on a shared machine. */
  private static final double CPU_NOISE = 1.5;

  private static final double MEMORY_MARGIN = 0.25;

  /** What the buffers of Redis's connections differ by between equal runs. */
  private static final double BUFFER_NOISE_BYTES = 100 << 10;

  /** The power of the load with which Redis's CPU time grows, as more commands share a wake-up. */
  private static final double EXPONENT = 0.5;

  private static final double LOW_EXPONENT = 0.4;
  private static final double HIGH_EXPONENT = 0.7;

  /** Redis's cores under a load on some nodes, with no fault. */
  record Reading(Load load, int nodes, double cores) {
    double projectTo(Load other, int otherNodes, double exponent) {
      return cores * Math.pow(operations(other, otherNodes) / operations(load, nodes), exponent);
    }

    private static double operations(Load load, int nodes) {
      return load.rate + load.readsPerSecond(nodes);
    }
  }

  /** Returns how many servers hold the data. */
  int servers() {
    return strategy.needsReplicas() ? 2 : 1;
  }

  Figure bytes(double retention, StreamCost cost) {
    int moreRooms = full.rooms - large.load().rooms;
    int roomsBetween = large.load().rooms - small.load().rooms;
    double leastPerRoom = strategy.usesStream() ? servers() * cost.emptyBytes() : 0;
    double perRoom =
        roomsBetween == 0 ? 0 : (memoryAtStart(large) - memoryAtStart(small)) / roomsBetween;
    double open = memoryAtStart(large) + Math.max(perRoom, leastPerRoom) * moreRooms;
    double kept =
        strategy.usesStream() ? servers() * full.rate * retention * cost.bytesPerEntry() : 0;
    double noise = BUFFER_NOISE_BYTES * (1 + (double) moreRooms / Math.max(1, roomsBetween));
    double margin = MEMORY_MARGIN * (open + kept) + Math.min(noise, open / 2);
    return Figure.computed(
        open + kept,
        open + kept - margin,
        open + kept + margin,
        "the measured memory with every room open, grown with the rooms as between the two sizes"
            + (strategy.usesStream()
                ? ", plus rate times retention at "
                    + Math.round(cost.bytesPerEntry())
                    + " bytes an entry"
                : "")
            + (servers() > 1 ? "; for the master and its replica together" : ""));
  }

  /**
   * Returns the cores with this many nodes.
   *
   * @param trial the reading of one node's trial, which has fewer rooms at a higher rate
   */
  Figure cores(int nodes, Optional<Reading> trial) {
    boolean atFullRate = large.load().rate >= 0.99 * full.rate;
    List<Reading> readings = new ArrayList<>();
    readings.add(new Reading(large.load(), PlanScenarios.NODES, large.calm().redisCores()));
    trial.filter(any -> !atFullRate).ifPresent(readings::add);
    double value =
        Math.exp(
            readings.stream()
                .mapToDouble(each -> Math.log(each.projectTo(full, nodes, EXPONENT)))
                .average()
                .orElseThrow());
    DoubleSummaryStatistics bounds =
        readings.stream()
            .flatMapToDouble(
                each ->
                    DoubleStream.of(LOW_EXPONENT, HIGH_EXPONENT)
                        .map(power -> each.projectTo(full, nodes, power)))
            .summaryStatistics();
    double low = bounds.getMin() / CPU_NOISE;
    double high = bounds.getMax() * CPU_NOISE;
    if (large.load().size().equals(full.size())
        && nodes == PlanScenarios.NODES
        && file.absences().isEmpty()) {
      return new Figure(value, low, high, Figure.Basis.MEASURED, "measured at the full size");
    }
    return Figure.sum(
        Stream.concat(
                Stream.of(Figure.computed(value, low, high, "")),
                file.absences().flatMap(this::ofReconnects).stream())
            .toList(),
        "the measured CPU, grown with the square root of the writes and the nodes' reads, plus the measured cost of any reconnects");
  }

  /**
   * The cost of a reconnect grows with its rooms and with its replay, which give the two bounds.
   */
  private Optional<Figure> ofReconnects(Absences absences) {
    return large
        .phase(Cause.DROPS)
        .filter(
            phase -> !phase.absences().isEmpty() && phase.redisCores() > large.calm().redisCores())
        .map(
            phase -> {
              double byJoins =
                  full.subscriptions()
                      / absences.every()
                      / (phase.absences().size() / phase.seconds());
              double byReplays =
                  phase.replayed() == 0
                      ? byJoins
                      : full.deliveriesPerSecond()
                          * absences.share()
                          / ((double) phase.replayed() / phase.seconds());
              return Figure.computed(
                      byJoins, Math.min(byJoins, byReplays) / 2, Math.max(byJoins, byReplays), "")
                  .times(phase.redisCores() - large.calm().redisCores());
            });
  }

  private static double memoryAtStart(SizeRun size) {
    return size.run().samples().stream()
        .map(ResourceSample::redisMemoryBytes)
        .filter(Objects::nonNull)
        .limit(2)
        .mapToDouble(Long::doubleValue)
        .min()
        .orElse(Double.NaN);
  }
}
