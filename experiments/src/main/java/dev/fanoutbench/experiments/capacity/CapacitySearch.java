package dev.fanoutbench.experiments.capacity;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValue;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.run.NodeWatcher;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.experiments.run.ExperimentContext;
import dev.fanoutbench.experiments.run.ResultRecorder;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.CapacityResult;
import dev.fanoutbench.reports.result.ExpectationResult;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.testbed.fleet.ProgramBuild;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** Finds, for each variant, the highest open-loop rate that meets a p99 limit with no loss. */
public final class CapacitySearch {
  private static final int CONFIRMATION_LENGTH = 3;

  /** The typical number of runs in a search, used only to show progress. */
  private static final int USUAL_RUNS = 11;

  private final ExperimentContext context;
  private final Duration maxP99;

  /** The state of one variant's search. */
  private record VariantSearch(Variant variant, RateSearch rates, List<CapacityTrial> trials) {
    CapacityTrial last() {
      return trials.get(trials.size() - 1);
    }

    boolean ended() {
      return rates.next().isEmpty();
    }
  }

  public CapacitySearch(ExperimentContext context, Duration maxP99) {
    if (maxP99.isZero()) {
      throw new IllegalArgumentException("--max-p99 must be more than 0");
    }
    this.context = context;
    this.maxP99 = maxP99;
  }

  /** Returns the default scenario with the flags applied. The search starts at its rate. */
  public static Scenario scenario(Map<Setting<?>, String> flags) throws IOException {
    if (flags.containsKey(TopLevelSection.REPEAT)) {
      throw new IllegalArgumentException(
          "capacity does not take --repeat; it confirms its result with a longer run");
    }
    try (InputStream file =
        requireNonNull(CapacitySearch.class.getResourceAsStream("capacity.yaml"))) {
      return ScenarioFile.read("capacity", file, flags);
    }
  }

  /** Searches all variants round-robin, so that drift in machine speed affects them equally. */
  public RenderedReport run(Scenario scenario, Path out) throws IOException, InterruptedException {
    context.check(scenario);
    List<VariantSearch> searches =
        scenario.variants().stream()
            .map(
                variant ->
                    new VariantSearch(
                        variant,
                        new RateSearch(
                            variant.values().get(LoadSection.RATE),
                            LoadSection.highestRate(
                                variantFor(variant, new RateSearch.Step(1, true)).values())),
                        new ArrayList<>()))
            .toList();
    try (ResultRecorder recorder = new ResultRecorder(context, out)) {
      Deque<VariantSearch> queue = new ArrayDeque<>(searches);
      for (int done = 0; !queue.isEmpty(); done++) {
        VariantSearch search = queue.remove();
        RateSearch.Step step = search.rates.next().orElseThrow();
        Variant variant = variantFor(search.variant, step);
        String description = variant.name() + " at " + ValueTypes.plain(step.rate());
        context
            .progress()
            .runStarted(
                description + " messages/s",
                done,
                Math.max(done + 1 + queue.size(), USUAL_RUNS * searches.size()));
        RunResult run =
            recorder.run(
                variant, ProgramBuild.CURRENT, 1, scenario.seed(), description, NodeWatcher.NONE);
        search.trials.add(
            new CapacityTrial(variant, run, recorder.folder().latencies(run), maxP99));
        search.rates.record(search.last().failure().isEmpty());
        if (search.rates.next().isPresent()) {
          queue.add(search);
        }
        recorder.save(result(scenario, searches));
      }
      return recorder.report();
    }
  }

  /**
   * Returns the result so far. Each unfinished search counts as one more planned run, so that an
   * interrupted result is invalid.
   */
  private ScenarioResult result(Scenario scenario, List<VariantSearch> searches) {
    List<VariantSearch> started =
        searches.stream().filter(search -> !search.trials.isEmpty()).toList();
    int planned =
        started.size() + (int) searches.stream().filter(search -> !search.ended()).count();
    return context
        .result(scenario, planned, started.stream().map(this::lastRunWithVerdict).toList())
        .with(
            scenario.setupWithoutRate() + ", p99 at most " + Units.format(maxP99),
            started.stream().map(this::capacity).toList());
  }

  private static Variant variantFor(Variant variant, RateSearch.Step step) {
    Duration duration =
        variant
            .values()
            .get(TopLevelSection.DURATION)
            .multipliedBy(step.confirming() ? CONFIRMATION_LENGTH : 1);
    return variant.with(
        List.of(
            new SettingValue<>(LoadSection.RATE, step.rate(), "the search"),
            new SettingValue<>(TopLevelSection.DURATION, duration, "the search")));
  }

  private RunResult lastRunWithVerdict(VariantSearch search) {
    CapacityTrial last = search.last();
    if (!search.ended()) {
      return last.run();
    }
    String measured =
        last.failure().orElse("held") + " at " + ValueTypes.plain(last.rate()) + " messages/s";
    return last.run()
        .withExpectations(
            List.of(
                new ExpectationResult("a rate that holds", measured, last.failure().isEmpty())));
  }

  private CapacityResult capacity(VariantSearch search) {
    List<CapacityResult.Point> curve =
        search.trials.stream()
            .sorted(comparingDouble(CapacityTrial::rate))
            .map(CapacityTrial::point)
            .toList();
    if (!search.ended()) {
      return new CapacityResult(
          search.variant.name(), null, CapacityResult.Limit.UNFINISHED, curve);
    }
    boolean held = search.last().failure().isEmpty();
    double heldRate = held ? search.last().rate() : 0;
    // If no higher rate failed, the search has reached the generator's maximum rate.
    CapacityResult.Limit limit =
        search.trials.stream()
            .filter(trial -> trial.failure().isPresent() && trial.rate() > heldRate)
            .min(comparingDouble(CapacityTrial::rate))
            .map(trial -> trial.bottleneck(context.workspace().cores()))
            .orElse(CapacityResult.Limit.GENERATOR);
    return new CapacityResult(
        search.variant.name(), held ? search.last().point() : null, limit, curve);
  }
}
