package dev.fanoutbench.experiments.gate;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.testbed.fleet.ProgramBuild;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One side of a gate: the baseline or the candidate.
 *
 * @param scenario a scenario with this side as its only variant
 * @param checkout another checkout of this program to build the nodes from; empty for this build
 */
public record GateSide(String name, Scenario scenario, Optional<Path> checkout) {
  private static final String STEADY = "steady";

  /**
   * Settings for runs of about 8 s. At the full rate, JIT compilation in two new nodes saturates a
   * small machine, and a run's median is twice as noisy.
   */
  private static final Map<Setting<?>, String> SHORT_RUNS =
      Map.of(TopLevelSection.WARMUP, "2s", TopLevelSection.DURATION, "3s", LoadSection.RATE, "100");

  /** Whether the scenario is the gate's default (null or "steady"), which uses short runs. */
  public static boolean usesShortRuns(@Nullable String scenario) {
    return scenario == null || scenario.equals(STEADY);
  }

  /**
   * Reads the side that a flag names: a strategy, a checkout of this program, or a target file.
   *
   * @param otherFlags the flags for settings; their strategy applies only to a checkout
   */
  public static GateSide of(
      String flag, String argument, @Nullable String scenario, Map<Setting<?>, String> otherFlags)
      throws IOException {
    Map<Setting<?>, String> flags =
        new LinkedHashMap<>(usesShortRuns(scenario) ? SHORT_RUNS : Map.of());
    flags.putAll(otherFlags);
    String scenarioName = requireNonNullElse(scenario, STEADY);
    if (isStrategy(argument)) {
      flags.put(TopLevelSection.STRATEGY, argument);
      return new GateSide(
          EnumNames.normalize(argument), ScenarioFile.open(scenarioName, flags), Optional.empty());
    }
    Path path = Path.of(argument);
    Optional<Path> checkout = ProgramBuild.checkoutAt(path);
    if (checkout.isPresent()) {
      flags.putIfAbsent(TopLevelSection.STRATEGY, Strategy.STREAMS.toString());
      return new GateSide(argument, ScenarioFile.open(scenarioName, flags), checkout);
    }
    if (Files.isDirectory(path)) {
      throw new BadInputException(
          flag, argument + " holds neither a result nor a checkout of fanout-bench");
    }
    if (!Files.exists(path) && !argument.matches(".*[./].*")) {
      throw new BadInputException(
          flag, SpellingSuggestions.unknown("strategy", argument, strategies()));
    }
    flags.remove(TopLevelSection.STRATEGY);
    var target = TargetFile.open(path, System.getenv());
    return new GateSide(
        target.name(),
        ScenarioFile.open(scenarioName, flags).withTargets(List.of(target)),
        Optional.empty());
  }

  public static boolean isStrategy(String argument) {
    return strategies().contains(EnumNames.normalize(argument));
  }

  public GateSide {
    if (scenario.variants().size() > 1) {
      throw new BadInputException(
          scenario.place(),
          "a gate runs one variant on each side, but this scenario has %s; give each setting one value"
              .formatted(
                  scenario.variants().stream()
                      .limit(2)
                      .map(each -> '"' + each.name() + '"')
                      .collect(joining(", ", "", " and maybe more"))));
    }
  }

  /** Returns the variant without expectations, since a gate compares only its two sides. */
  Variant variant(String side) {
    Variant only = scenario.variants().get(0);
    Map<String, Object> labels = new LinkedHashMap<>(only.labels());
    labels.put("side", side);
    return new Variant(
        name + " (" + side + ")",
        labels,
        only.kind(),
        only.target(),
        only.values(),
        only.faults(),
        List.of(),
        only.warnings());
  }

  private static List<String> strategies() {
    return Stream.of(Strategy.values()).map(EnumNames::of).toList();
  }
}
