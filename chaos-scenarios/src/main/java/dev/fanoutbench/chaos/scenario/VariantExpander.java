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

/** Spells a scenario's lists out into variants. */
record VariantExpander(
    String place, ParameterGrid grid, List<FaultEntry> faults, List<Expectation> expectations) {
  /** Labels that stand in a variant's name without their key. */
  private static final Set<String> BARE =
      Set.of(
          TopLevelSection.TARGET.name(),
          TopLevelSection.STRATEGY.name(),
          JobsSection.WORKER.name(),
          TopLevelSection.DRIVER.name(),
          TopLevelSection.SOCKETS.name());

  /** What conditions and variants' names call a fault's setting, as in {@code fault2.down}. */
  static String label(int faultIndex, Setting<?> setting) {
    return "fault" + (faultIndex + 1) + "." + setting.name();
  }

  /** Those of each target, and then those of the built-in node; all checked. */
  List<Variant> on(boolean builtIn, List<TargetSpec> targets) {
    List<Variant> all = new ArrayList<>();
    for (TargetSpec target : targets) {
      TargetCompatibility fit = new TargetCompatibility(target);
      of(fit.narrow(grid), Optional.of(target))
          .forEach(variant -> all.add(variant.warning(fit.warnings(grid, variant.scheduleds()))));
    }
    if (builtIn) {
      all.addAll(of(grid, Optional.empty()));
    } else if (grid.flagged().stream().anyMatch(BARE::contains)) {
      all.set(
          0,
          all.get(0).warning(List.of("--driver and --sockets have no effect without --strategy")));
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
    all.set(0, all.get(0).warning(idleExpectations(all, !targets.isEmpty())));
    return List.copyOf(all);
  }

  private List<Variant> of(ParameterGrid offered, Optional<TargetSpec> target) {
    List<List<List<SettingValue<?>>>> parts = new ArrayList<>(List.of(offered.combinations(place)));
    faults.forEach(fault -> parts.add(fault.grid().combinations(fault.place())));
    return ParameterGrid.product(parts, place).stream()
        .map(picks -> variant(offered, target, picks))
        .toList();
  }

  /** {@code picks} holds the scenario's values, and then those of each fault. */
  private Variant variant(
      ParameterGrid offered, Optional<TargetSpec> target, List<List<SettingValue<?>>> picks) {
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
    for (Setting<?> setting : kind.own(SettingsSection.allSettings())) {
      if (target.isEmpty() || !new TargetCompatibility(target.get()).foreign().contains(setting)) {
        values.json(setting).ifPresent(json -> all.put(setting.name(), json));
      }
      if (offered.sweeps(setting)) {
        swept.add(setting.name());
      }
    }
    List<ScheduledFault> scheduleds = new ArrayList<>();
    for (int i = 0; i < faults.size(); i++) {
      FaultEntry fault = faults.get(i);
      SettingValues own = values.and(picks.get(i + 1));
      scheduleds.add(
          new ScheduledFault(
              fault.place(),
              fault.kind().name(),
              own.get(FaultEntry.AT).of(values.get(TopLevelSection.DURATION)),
              fault.create(own)));
      for (Setting<?> setting : fault.settings()) {
        String label = label(i, setting);
        own.json(setting).ifPresent(json -> all.put(label, json));
        if (fault.grid().sweeps(setting)) {
          swept.add(label);
        }
      }
    }
    scheduleds.sort(comparing(ScheduledFault::at));
    Map<String, Object> labels = new LinkedHashMap<>(all);
    labels.keySet().retainAll(swept);
    return new Variant(
        nameOf(labels),
        labels,
        kind,
        target,
        values,
        scheduleds,
        expectations.stream().filter(each -> each.appliesTo(all)).toList(),
        LoadSection.warnings(values));
  }

  /** A flag may well rule out the variants that an expectation was written for. */
  private List<String> idleExpectations(List<Variant> all, boolean onTargets) {
    List<String> flagged = new ArrayList<>(grid.flagged());
    if (onTargets) {
      TargetCompatibility.OF_THE_NODE.forEach(setting -> flagged.add(setting.name()));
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
            label -> (BARE.contains(label.getKey()) ? "" : label.getKey() + "=") + label.getValue())
        .collect(joining(" "));
  }
}
