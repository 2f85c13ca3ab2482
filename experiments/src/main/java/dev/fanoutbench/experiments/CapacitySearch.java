package dev.fanoutbench.experiments;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Value;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.impl.support.Units;
import dev.fanoutbench.reports.render.Report;
import dev.fanoutbench.reports.result.Capacity;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Verdict;
import dev.fanoutbench.testbed.fleet.Build;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** Finds, for each variant, the highest open-loop rate that holds a p99 with nothing lost. */
public final class CapacitySearch {
  private static final int CONFIRMATION_LENGTH = 3;

  /** About how many runs a search takes, for the progress shown. */
  private static final int USUAL_RUNS = 11;

  private final Lab lab;
  private final Duration maxP99;

  /** One variant's search. */
  private record Lane(Variant variant, RateSearch rates, List<Probe> probes) {
    Probe last() {
      return probes.get(probes.size() - 1);
    }

    boolean ended() {
      return rates.next().isEmpty();
    }
  }

  public CapacitySearch(Lab lab, Duration maxP99) {
    if (maxP99.isZero()) {
      throw new IllegalArgumentException("--max-p99 must be more than 0");
    }
    this.lab = lab;
    this.maxP99 = maxP99;
  }

  /** The default shape, with flags laid over it. Its rate is the first to be tried. */
  public static Scenario scenario(Map<Setting<?>, String> flags) throws IOException {
    if (flags.containsKey(TopSection.REPEAT)) {
      throw new IllegalArgumentException(
          "capacity does not take --repeat; it confirms its result with a longer run");
    }
    try (InputStream file =
        requireNonNull(CapacitySearch.class.getResourceAsStream("capacity.yaml"))) {
      return ScenarioFile.read("capacity", file, flags);
    }
  }

  /** The variants take turns, so that a drift of the machine touches them all. */
  public Report run(Scenario scenario, Path out) throws IOException, InterruptedException {
    lab.check(scenario);
    List<Lane> lanes =
        scenario.variants().stream()
            .map(
                variant ->
                    new Lane(
                        variant,
                        new RateSearch(
                            variant.values().get(LoadSection.RATE),
                            LoadSection.highestRate(
                                at(variant, new RateSearch.Step(1, true)).values())),
                        new ArrayList<>()))
            .toList();
    try (Notebook notebook = new Notebook(lab, out)) {
      Deque<Lane> turns = new ArrayDeque<>(lanes);
      for (int done = 0; !turns.isEmpty(); done++) {
        Lane lane = turns.remove();
        RateSearch.Step step = lane.rates.next().orElseThrow();
        Variant variant = at(lane.variant, step);
        String description = variant.name() + " at " + Forms.plain(step.rate());
        lab.progress()
            .begins(
                description + " messages/s",
                done,
                Math.max(done + 1 + turns.size(), USUAL_RUNS * lanes.size()));
        Run run = notebook.play(variant, Build.THIS, 1, scenario.seed(), description);
        lane.probes.add(new Probe(variant, run, notebook.folder().latencies(run), maxP99));
        lane.rates.record(lane.last().flaw().isEmpty());
        if (lane.rates.next().isPresent()) {
          turns.add(lane);
        }
        notebook.save(result(scenario, lanes));
      }
      return notebook.report();
    }
  }

  /**
   * The result so far. Each search that has not ended counts as one more planned run, so that an
   * interrupted result is not valid.
   */
  private Result result(Scenario scenario, List<Lane> lanes) {
    List<Lane> begun = lanes.stream().filter(lane -> !lane.probes.isEmpty()).toList();
    int planned = begun.size() + (int) lanes.stream().filter(lane -> !lane.ended()).count();
    return lab.result(scenario, planned, begun.stream().map(this::judgedRun).toList())
        .with(
            scenario.setupAtAnyRate() + ", p99 at most " + Units.format(maxP99),
            begun.stream().map(this::capacity).toList());
  }

  private static Variant at(Variant variant, RateSearch.Step step) {
    Duration duration =
        variant
            .values()
            .get(TopSection.DURATION)
            .multipliedBy(step.confirming() ? CONFIRMATION_LENGTH : 1);
    return variant.with(
        List.of(
            new Value<>(LoadSection.RATE, step.rate(), "the search"),
            new Value<>(TopSection.DURATION, duration, "the search")));
  }

  private Run judgedRun(Lane lane) {
    Probe last = lane.last();
    if (!lane.ended()) {
      return last.run();
    }
    String measured =
        last.flaw().orElse("held") + " at " + Forms.plain(last.rate()) + " messages/s";
    return last.run()
        .withExpectations(
            List.of(new Verdict("a rate that holds", measured, last.flaw().isEmpty())));
  }

  private Capacity capacity(Lane lane) {
    List<Capacity.Point> curve =
        lane.probes.stream().sorted(comparingDouble(Probe::rate)).map(Probe::point).toList();
    if (!lane.ended()) {
      return new Capacity(lane.variant.name(), null, Capacity.Limit.UNFINISHED, curve);
    }
    boolean held = lane.last().flaw().isEmpty();
    double heldRate = held ? lane.last().rate() : 0;
    // With no failure to learn from, the search has met the generator's limit on rate.
    Capacity.Limit limit =
        lane.probes.stream()
            .filter(probe -> probe.flaw().isPresent() && probe.rate() > heldRate)
            .min(comparingDouble(Probe::rate))
            .map(probe -> probe.limit(lab.workspace().cores()))
            .orElse(Capacity.Limit.GENERATOR);
    return new Capacity(lane.variant.name(), held ? lane.last().point() : null, limit, curve);
  }
}
