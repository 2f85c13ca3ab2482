package dev.fanoutbench.chaos.scenario;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.chaos.expect.Expectation;
import dev.fanoutbench.chaos.fault.Cue;
import dev.fanoutbench.chaos.fault.FaultEntry;
import dev.fanoutbench.chaos.file.BadInput;
import dev.fanoutbench.chaos.file.Choices;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Value;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.settings.JobsSection;
import dev.fanoutbench.chaos.settings.Kind;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.Section;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.testbed.targets.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Spells a scenario's lists out into variants. */
record Variants(
    String place, Choices choices, List<FaultEntry> faults, List<Expectation> expectations) {
  /** Labels that stand in a variant's name without their key. */
  private static final Set<String> BARE =
      Set.of(
          TopSection.TARGET.name(),
          TopSection.STRATEGY.name(),
          JobsSection.WORKER.name(),
          TopSection.DRIVER.name(),
          TopSection.SOCKETS.name());

  /** What conditions and variants' names call a fault's setting, as in {@code fault2.down}. */
  static String label(int faultIndex, Setting<?> setting) {
    return "fault" + (faultIndex + 1) + "." + setting.name();
  }

  /** Those of each target, and then those of the built-in node; all checked. */
  List<Variant> on(boolean builtIn, List<Target> targets) {
    List<Variant> all = new ArrayList<>();
    for (Target target : targets) {
      TargetFit fit = new TargetFit(target);
      of(fit.narrow(choices), Optional.of(target))
          .forEach(variant -> all.add(variant.warning(fit.warnings(choices, variant.cues()))));
    }
    if (builtIn) {
      all.addAll(of(choices, Optional.empty()));
    } else if (choices.flagged().stream().anyMatch(BARE::contains)) {
      all.set(
          0,
          all.get(0).warning(List.of("--driver and --sockets have no effect without --strategy")));
    }
    Set<String> names = new HashSet<>();
    for (Variant variant : all) {
      variant.check();
      if (!names.add(variant.name())) {
        throw new BadInput(
            "--target",
            "two servers would be called \"" + variant.name() + "\"; change a target's name");
      }
    }
    all.set(0, all.get(0).warning(idleExpectations(all, !targets.isEmpty())));
    return List.copyOf(all);
  }

  private List<Variant> of(Choices offered, Optional<Target> target) {
    List<List<List<Value<?>>>> parts = new ArrayList<>(List.of(offered.combinations(place)));
    faults.forEach(fault -> parts.add(fault.choices().combinations(fault.place())));
    return Choices.product(parts, place).stream()
        .map(picks -> variant(offered, target, picks))
        .toList();
  }

  /** {@code picks} holds the scenario's values, and then those of each fault. */
  private Variant variant(Choices offered, Optional<Target> target, List<List<Value<?>>> picks) {
    Values values = new Values(picks.get(0));
    Map<String, Object> all = new LinkedHashMap<>();
    target.ifPresent(server -> all.put(TopSection.TARGET.name(), server.name()));
    Set<String> swept =
        new HashSet<>(
            Set.of(
                TopSection.TARGET.name(), TopSection.STRATEGY.name(), JobsSection.WORKER.name()));
    Kind kind = Kind.of(choices);
    for (Setting<?> setting : kind.own(Section.allSettings())) {
      if (target.isEmpty() || !new TargetFit(target.get()).foreign().contains(setting)) {
        values.json(setting).ifPresent(json -> all.put(setting.name(), json));
      }
      if (offered.sweeps(setting)) {
        swept.add(setting.name());
      }
    }
    List<Cue> cues = new ArrayList<>();
    for (int i = 0; i < faults.size(); i++) {
      FaultEntry fault = faults.get(i);
      Values own = values.and(picks.get(i + 1));
      cues.add(
          new Cue(
              fault.place(),
              fault.kind().name(),
              own.get(FaultEntry.AT).of(values.get(TopSection.DURATION)),
              fault.create(own)));
      for (Setting<?> setting : fault.settings()) {
        String label = label(i, setting);
        own.json(setting).ifPresent(json -> all.put(label, json));
        if (fault.choices().sweeps(setting)) {
          swept.add(label);
        }
      }
    }
    cues.sort(comparing(Cue::at));
    Map<String, Object> labels = new LinkedHashMap<>(all);
    labels.keySet().retainAll(swept);
    return new Variant(
        nameOf(labels),
        labels,
        kind,
        target,
        values,
        cues,
        expectations.stream().filter(each -> each.appliesTo(all)).toList(),
        LoadSection.warnings(values));
  }

  /** A flag may well rule out the variants that an expectation was written for. */
  private List<String> idleExpectations(List<Variant> all, boolean onTargets) {
    List<String> flagged = new ArrayList<>(choices.flagged());
    if (onTargets) {
      TargetFit.OF_THE_NODE.forEach(setting -> flagged.add(setting.name()));
    } else {
      flagged.add(TopSection.TARGET.name());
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
