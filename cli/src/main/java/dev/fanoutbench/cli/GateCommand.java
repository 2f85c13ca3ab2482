package dev.fanoutbench.cli;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.scenario.BuiltInScenarios;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.experiments.gate.GateSide;
import dev.fanoutbench.experiments.gate.PairedGate;
import dev.fanoutbench.experiments.gate.SavedResultGate;
import dev.fanoutbench.reports.gate.GateCriteria;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.support.command.HelpOption;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code fanout-bench gate}. */
@Command(
    name = "gate",
    description = "Says whether a candidate's latency or delivery is worse than a baseline's.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nT is a strategy, a target file, or a checkout of fanout-bench, whose nodes run --strategy.",
      "Both may instead be saved: result folders, or jmh.json files.",
      "%nExits with 0 if a regression is ruled out, 1 if one is established, 3 if it cannot tell.",
      "%nExamples:",
      "  fanout-bench gate --baseline old.yaml --candidate new.yaml",
      "  fanout-bench gate --baseline ../main --candidate . --strategy hybrid",
      "  fanout-bench gate --baseline before/jmh.json --candidate after/jmh.json"
    })
@SuppressWarnings("NullAway.Init") // picocli fills in what is required.
final class GateCommand implements Callable<Integer> {
  private static final int DEFAULT_PAIRS = 18;
  private static final int MAX_PAIRS = 100;
  private static final Duration DEFAULT_TIME_LIMIT = Duration.ofMinutes(5);

  @Parameters(
      arity = "0..1",
      paramLabel = "SCENARIO",
      description = "Default: steady, in runs of about 8 s.")
  private @Nullable String scenario;

  @Option(
      names = "--baseline",
      required = true,
      order = 0,
      paramLabel = "T",
      description = "What is known to be good.")
  private String baseline;

  @Option(
      names = "--candidate",
      required = true,
      order = 0,
      paramLabel = "T",
      description = "The version to test.")
  private String candidate;

  @Option(
      names = "--tolerance",
      order = 0,
      paramLabel = "N%",
      description = "The slowdown that is accepted. Default: 20%%.")
  private @Nullable String tolerance;

  @Option(
      names = "--p99-tolerance",
      order = 0,
      paramLabel = "N%",
      description = "The p99 slowdown that is accepted. Default: twice --tolerance.")
  private @Nullable String p99Tolerance;

  @Option(
      names = "--require-p99",
      order = 0,
      description = "Pass only if a slowdown of p99 is ruled out too.")
  private boolean p99Required;

  @Option(
      names = "--pairs",
      order = 0,
      paramLabel = "N",
      description = "Pairs of runs, at most. Default: " + DEFAULT_PAIRS + ".")
  private @Nullable Integer pairs;

  @Option(
      names = "--all-pairs",
      order = 0,
      description = "Run every pair, and decide once at the end.")
  private boolean allPairs;

  @Spec private CommandSpec spec;
  @Mixin final ScenarioFlags flags = new ScenarioFlags();
  @Mixin final ExperimentFlags experimentFlags = new ExperimentFlags();
  @Mixin final HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (flags.overrides().containsKey(TopLevelSection.REPEAT) || !flags.targets().isEmpty()) {
      throw new IllegalArgumentException(
          "gate takes --pairs instead of --repeat, and --baseline and --candidate instead of --target");
    }
    Optional<Path> savedBaseline = SavedResultGate.fileAt(baseline);
    Optional<Path> savedCandidate = SavedResultGate.fileAt(candidate);
    if (savedBaseline.isPresent() && savedCandidate.isPresent()) {
      return compareSaved(savedBaseline.get(), savedCandidate.get());
    }
    if (savedBaseline.isPresent() || savedCandidate.isPresent()) {
      throw new IllegalArgumentException(
          (savedBaseline.isPresent() ? candidate : baseline)
              + " is not a saved result, and the other side is; give two saved results, or two sides to run");
    }
    GateSide before = GateSide.of("--baseline", baseline, scenario, flags.overrides());
    GateSide after = GateSide.of("--candidate", candidate, scenario, flags.overrides());
    if (flags.overrides().containsKey(TopLevelSection.STRATEGY)
        && before.checkout().isEmpty()
        && after.checkout().isEmpty()) {
      throw new IllegalArgumentException(
          "--strategy is for a checkout's nodes, and neither side is a checkout");
    }
    GateCriteria criteria = criteria();
    PairedGate.Plan plan = plan(after.scenario());
    return experimentFlags.execute(
        List.of(before.scenario(), after.scenario()),
        context ->
            new PairedGate(context, criteria, plan)
                .run(before, after, experimentFlags.out.folderFor("gate")));
  }

  private int compareSaved(Path before, Path after) throws IOException {
    if (scenario != null || pairs != null || allPairs || !flags.overrides().isEmpty()) {
      throw new IllegalArgumentException(
          "saved results are judged as they are: leave out the scenario, its flags and --pairs");
    }
    RenderedReport report =
        new SavedResultGate(criteria(), CommandLineText.of(spec))
            .run(before, after, experimentFlags.out.folderFor("gate"));
    System.out.print(report.text());
    return report.status().exitCode();
  }

  private GateCriteria criteria() {
    GateCriteria defaults =
        GateCriteria.of(parsePercent("--tolerance", tolerance, GateCriteria.DEFAULT_TOLERANCE));
    return new GateCriteria(
        defaults.tolerance(),
        parsePercent("--p99-tolerance", p99Tolerance, defaults.p99Tolerance()),
        p99Required);
  }

  /** The time limit applies only with the default pairs, scenario and durations. */
  private PairedGate.Plan plan(Scenario read) {
    int maxPairs = requireNonNullElse(pairs, DEFAULT_PAIRS);
    if (maxPairs < 1 || maxPairs > MAX_PAIRS) {
      throw new IllegalArgumentException("--pairs takes 1 to " + MAX_PAIRS);
    }
    boolean isDefault =
        pairs == null
            && !allPairs
            && GateSide.usesShortRuns(scenario)
            && Collections.disjoint(
                flags.overrides().keySet(),
                List.of(TopLevelSection.WARMUP, TopLevelSection.DURATION));
    return new PairedGate.Plan(
        maxPairs,
        !allPairs,
        isDefault ? Optional.of(DEFAULT_TIME_LIMIT) : Optional.empty(),
        !choseWarmup(read));
  }

  /** Whether the user gave a warm-up, by flag or in a scenario file of their own. */
  private boolean choseWarmup(Scenario read) {
    return flags.overrides().containsKey(TopLevelSection.WARMUP)
        || (!BuiltInScenarios.NAMES.contains(read.place())
            && read.variants().get(0).values().has(TopLevelSection.WARMUP));
  }

  private static double parsePercent(String flag, @Nullable String text, double fallback) {
    return text == null
        ? fallback
        : ValueTypes.percent(100).read(flag.substring(2), new ConfigNode.Text(flag, text.strip()));
  }
}
