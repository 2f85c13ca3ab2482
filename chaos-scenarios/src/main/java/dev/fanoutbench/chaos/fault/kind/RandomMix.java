package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.config.ParameterGrid;
import dev.fanoutbench.chaos.config.RelativeDuration;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueType;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.fault.NodeTurn;
import dev.fanoutbench.testbed.fleet.RestartTimes;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Injects faults one after another, drawn at random by the seed.
 *
 * @param mix for each entry, one fault per combination of its lists
 */
record RandomMix(List<List<Fault>> mix, Duration over, int count) implements Fault {
  private static final ValueType<FaultEntry> ENTRY =
      new ValueType<>(
          FaultEntry::untimed, FaultEntry::json, Map.of("$ref", "#/$defs/fault"), false);
  private static final Setting<List<FaultEntry>> MIX =
      Setting.required(
          "mix", ENTRY.list(), "Faults without \"at\". A list in one of them is drawn from, too.");
  private static final Setting<RelativeDuration> OVER =
      Setting.required("over", RelativeDuration.TYPE, "The time over which the faults are spread.");
  private static final Setting<Duration> EVERY =
      Setting.of(
          "every",
          ValueTypes.duration(Duration.ofMillis(100), Duration.ofHours(1)),
          "3s",
          "The mean time from one fault to the next.");

  static final FaultKind KIND =
      new FaultKind(
          "random",
          "Faults drawn from a mix, the same for the same seed.",
          List.of(OVER, EVERY, MIX),
          RandomMix::of);

  /** Spaces the faults out with the run. Otherwise a longer run would only draw more of them. */
  static ParameterGrid stretch(ParameterGrid grid, double factor, String place) {
    SettingValues first = new SettingValues(grid.combinations(place).get(0));
    if (grid.sweeps(EVERY) || first.get(OVER).share() == 0) {
      return grid;
    }
    Duration every = Duration.ofMillis((long) ((double) first.get(EVERY).toMillis() * factor));
    return grid.overriddenBy(ParameterGrid.of(EVERY, every, place));
  }

  private static Fault of(SettingValues values) {
    List<List<Fault>> mix =
        values.get(MIX).stream()
            .map(
                entry ->
                    entry.grid().combinations(entry.place()).stream()
                        .map(own -> entry.create(values.overriddenBy(own)))
                        .toList())
            .toList();
    if (mix.isEmpty()) {
      throw values.error("mix has no value", MIX);
    }
    Duration over = FaultKind.time(values, OVER);
    return new RandomMix(mix, over, (int) Math.max(1, over.dividedBy(values.get(EVERY))));
  }

  @Override
  public FaultRequirements requirements() {
    FaultRequirements once =
        mix.stream()
            .flatMap(List::stream)
            .map(Fault::requirements)
            .reduce(FaultRequirements.NONE, FaultRequirements::and);
    return once.and(FaultRequirements.addingNodes(once.nodesAdded() * (count - 1)));
  }

  /** Assumes that every draw is the fault that keeps nodes longest. */
  @Override
  public List<NodeTurn> turns(int fleetSize, RestartTimes times) {
    List<NodeTurn> longest =
        mix.stream()
            .flatMap(List::stream)
            .map(fault -> fault.turns(fleetSize, times))
            .max(
                Comparator.comparingLong(
                    turns -> turns.stream().mapToLong(turn -> turn.length().toNanos()).sum()))
            .orElseThrow();
    return IntStream.range(0, count)
        .mapToObj(draw -> over.multipliedBy(2L * draw + 1).dividedBy(2L * count))
        .flatMap(latestStart -> longest.stream().map(turn -> turn.delayedBy(latestStart)))
        .toList();
  }

  @Override
  public void inject(FaultContext context) throws IOException, InterruptedException {
    context.markRandom();
    SplittableRandom random = context.random();
    List<Fault> drawn =
        Stream.generate(() -> draw(draw(mix, random), random)).limit(count).toList();
    context.forEachStaggered(
        drawn,
        over,
        fault -> {
          context.postpone(Duration.ofNanos(random.nextLong(1 + over.toNanos() / count / 2)));
          fault.inject(context);
        });
  }

  private static <T> T draw(List<T> options, SplittableRandom random) {
    return options.get(random.nextInt(options.size()));
  }
}
