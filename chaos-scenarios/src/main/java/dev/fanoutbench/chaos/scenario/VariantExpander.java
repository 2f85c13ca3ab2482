package dev.fanoutbench.chaos.scenario;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.ParameterGrid;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValue;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.expect.Expectation;
import dev.fanoutbench.chaos.fault.ScheduledFault;
import dev.fanoutbench.chaos.fault.kind.FaultEntry;
import dev.fanoutbench.chaos.settings.JobsSection;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.SettingsSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.chaos.settings.WorkloadKind;
import dev.fanoutbench.loadgen.target.TargetSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Expands a scenario's lists into variants. */
record VariantExpander(
    String place, ParameterGrid grid, List<FaultEntry> faults, List<Expectation> expectations) {
  /** The labels that appear in a variant's name without their key. */
  private static final Set<String> LABELS_WITHOUT_KEY =
      Set.of(
          TopLevelSection.TARGET.name(),
          TopLevelSection.STRATEGY.name(),
          JobsSection.WORKER.name(),
          TopLevelSection.DRIVER.name(),
          TopLevelSection.SOCKETS.name());

  /** Returns a fault setting's label in conditions and names, such as {@code fault2.down}. */
  static String label(int faultIndex, Setting<?> setting) {
    return "fault" + (faultIndex + 1) + "." + setting.name();
  }

  /** Returns the validated variants of each target, followed by those of the built-in node. */
  List<Variant> expand(boolean builtIn, List<TargetSpec> targets) {
    List<Variant> all = new ArrayList<>();
    for (TargetSpec target : targets) {
      TargetCompatibility compatibility = new TargetCompatibility(target);
      of(compatibility.narrow(grid), Optional.of(target))
          .forEach(
              variant ->
                  all.add(variant.withWarnings(compatibility.warnings(grid, variant.faults()))));
    }
    if (builtIn) {
      all.addAll(of(grid, Optional.empty()));
    } else if (grid.namesSetByFlags().stream().anyMatch(LABELS_WITHOUT_KEY::contains)) {
      all.set(
          0,
          all.get(0)
              .withWarnings(List.of("--driver and --sockets have no effect without --strategy")));
    }
    Set<String> names = new HashSet<>();
    for (Variant variant : all) {
      variant.check();
      if (!names.add(variant.name())) {
        throw new BadInputException(
            "--target",
            "two servers would be called \"" + variant.name() + "\"; change a target's name");
      }
    }
    all.set(0, all.get(0).withWarnings(unusedExpectationWarnings(all, !targets.isEmpty())));
    return List.copyOf(all);
  }

  private List<Variant> of(ParameterGrid narrowed, Optional<TargetSpec> target) {
    List<List<List<SettingValue<?>>>> parts =
        new ArrayList<>(List.of(narrowed.combinations(place)));
    faults.forEach(fault -> parts.add(fault.grid().combinations(fault.place())));
    return ParameterGrid.product(parts, place).stream()
        .map(picks -> variant(narrowed, target, picks))
        .toList();
  }

  /** Builds one variant. {@code picks} holds the scenario's values, then each fault's. */
  private Variant variant(
      ParameterGrid narrowed, Optional<TargetSpec> target, List<List<SettingValue<?>>> picks) {
    SettingValues values = new SettingValues(picks.get(0));
    Map<String, Object> all = new LinkedHashMap<>();
    target.ifPresent(server -> all.put(TopLevelSection.TARGET.name(), server.name()));
    Set<String> swept =
        new HashSet<>(
            Set.of(
                TopLevelSection.TARGET.name(),
                TopLevelSection.STRATEGY.name(),
                JobsSection.WORKER.name()));
    WorkloadKind kind = WorkloadKind.of(grid);
    for (Setting<?> setting : kind.supported(SettingsSection.allSettings())) {
      if (target.isEmpty()
          || !new TargetCompatibility(target.get()).ignoredSettings().contains(setting)) {
        values.json(setting).ifPresent(json -> all.put(setting.name(), json));
      }
      if (narrowed.sweeps(setting)) {
        swept.add(setting.name());
      }
    }
    List<ScheduledFault> scheduledFaults = new ArrayList<>();
    for (int i = 0; i < faults.size(); i++) {
      FaultEntry fault = faults.get(i);
      SettingValues faultValues = values.overriddenBy(picks.get(i + 1));
      scheduledFaults.add(
          new ScheduledFault(
              fault.place(),
              fault.kind().name(),
              faultValues.get(FaultEntry.AT).resolve(values.get(TopLevelSection.DURATION)),
              fault.create(faultValues)));
      for (Setting<?> setting : fault.settings()) {
        String label = label(i, setting);
        faultValues.json(setting).ifPresent(json -> all.put(label, json));
        if (fault.grid().sweeps(setting)) {
          swept.add(label);
        }
      }
    }
    scheduledFaults.sort(comparing(ScheduledFault::at));
    Map<String, Object> labels = new LinkedHashMap<>(all);
    labels.keySet().retainAll(swept);
    String name = nameOf(labels);
    target
        .flatMap(server -> server.clientConfig().program())
        .ifPresent(program -> labels.put("client", String.join(" ", program.words())));
    return new Variant(
        name,
        labels,
        kind,
        target,
        values,
        scheduledFaults,
        expectations.stream().filter(each -> each.appliesTo(all)).toList(),
        LoadSection.warnings(values));
  }

  /** Warns of expectations that match no variant, unless a flag may have excluded them all. */
  private List<String> unusedExpectationWarnings(List<Variant> all, boolean onTargets) {
    List<String> flagged = new ArrayList<>(grid.namesSetByFlags());
    if (onTargets) {
      TargetCompatibility.BUILT_IN_ONLY.forEach(setting -> flagged.add(setting.name()));
    } else {
      flagged.add(TopLevelSection.TARGET.name());
    }
    return expectations.stream()
        .filter(each -> flagged.stream().noneMatch(each::dependsOn))
        .filter(each -> all.stream().noneMatch(variant -> variant.expectations().contains(each)))
        .map(each -> "the expectation at " + each.place() + " applies to no variant")
        .toList();
  }

  private static String nameOf(Map<String, Object> labels) {
    return labels.entrySet().stream()
        .map(
            label ->
                (LABELS_WITHOUT_KEY.contains(label.getKey()) ? "" : label.getKey() + "=")
                    + label.getValue())
        .collect(joining(" "));
  }
}
