package dev.fanoutbench.experiments.plan;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.reports.result.Figure;
import dev.fanoutbench.reports.result.ResourceSample;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Projects the memory and CPU that a strategy takes in Redis, from its runs at two sizes. */
record RedisModel(PlanFile file, Load full, Strategy strategy, SizeRun small, SizeRun large) {
  /** What Redis's CPU time differs by between equal runs on a shared machine. */
  private static final double CPU_NOISE = 1.3;

  private static final double MEMORY_MARGIN = 0.15;

  /** What the buffers of Redis's connections differ by between equal runs. */
  private static final double BUFFER_NOISE_BYTES = 100 << 10;

  /** The lowest power of the rate with which Redis's CPU time is taken to grow. */
  private static final double MIN_EXPONENT = 0.5;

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
   * Returns the cores with this many nodes. Messages get cheaper as their rate grows, because more
   * share a system call, so the cost lies between a power law and a straight line through the runs.
   */
  Figure cores(int nodes) {
    double atSmall = small.calm().redisCores();
    double atLarge = large.calm().redisCores();
    double between = large.load().rate / small.load().rate;
    double beyond = full.rate / large.load().rate;
    double exponent =
        Math.max(MIN_EXPONENT, Math.min(1, Math.log(atLarge / atSmall) / Math.log(between)));
    double power = atLarge * Math.pow(beyond, exponent);
    double line =
        atLarge * (1 + (beyond - 1) * (1 - Math.pow(between, -exponent)) / (1 - 1 / between));
    double readsAsRun = large.load().readsPerSecond(PlanScenarios.NODES) / large.load().rate;
    double reads = full.readsPerSecond(nodes) / full.rate;
    double ofNodes = (1 + reads) / (1 + readsAsRun);
    Figure messages =
        Figure.computed(
            Math.sqrt(power * line) * ofNodes,
            power * Math.min(1, ofNodes) / CPU_NOISE,
            line * Math.max(1, reads / readsAsRun) * CPU_NOISE,
            "");
    boolean asRun =
        Math.abs(beyond - 1) < 0.01 && Math.abs(ofNodes - 1) < 0.01 && file.absences().isEmpty();
    if (asRun) {
      return new Figure(
          messages.value(),
          messages.low(),
          messages.high(),
          Figure.Basis.MEASURED,
          "measured at the full rate");
    }
    return Figure.sum(
        Stream.concat(Stream.of(messages), file.absences().flatMap(this::ofReconnects).stream())
            .toList(),
        "the CPU of the two sizes, extended to the full rate between a power law and a line, with each node's read of a message costing as much as its write; plus the measured cost of reconnects");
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
