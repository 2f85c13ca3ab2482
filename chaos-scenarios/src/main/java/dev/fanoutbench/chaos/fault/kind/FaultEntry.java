package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.ParameterGrid;
import dev.fanoutbench.chaos.config.RelativeDuration;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.support.EnumNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A fault as written in a scenario file, before its lists are expanded. */
public record FaultEntry(
    String place, FaultKind kind, List<Setting<?>> settings, ParameterGrid grid) {
  public static final Setting<RelativeDuration> AT =
      Setting.required("at", RelativeDuration.TYPE, "When it starts, after warm-up.");

  /** Parses an entry of {@code faults:}, which needs {@code at}. */
  public static FaultEntry timed(ConfigNode node) {
    return read(node, List.of(AT));
  }

  /** Parses an entry of a random mix, which has no {@code at}. */
  static FaultEntry untimed(ConfigNode node) {
    return read(node, List.of());
  }

  public Map<String, Object> json() {
    Map<String, Object> json = new LinkedHashMap<>(Map.of("fault", kind.name()));
    json.putAll(grid.json(settings));
    return json;
  }

  /** Returns the entry that gives the same faults in a run {@code factor} times as long. */
  public FaultEntry stretched(double factor) {
    return kind.equals(RandomMix.KIND)
        ? new FaultEntry(place, kind, settings, RandomMix.stretch(grid, factor, place))
        : this;
  }

  /** Creates the fault. {@code values} holds the scenario's settings and this entry's. */
  public Fault create(SettingValues values) {
    try {
      return kind.create().apply(values);
    } catch (BadInputException located) {
      throw located;
    } catch (IllegalArgumentException e) {
      throw new BadInputException(place, kind.name() + " " + e.getMessage());
    }
  }

  private static FaultEntry read(ConfigNode node, List<Setting<?>> common) {
    ConfigNode name =
        node.find("fault")
            .orElseThrow(
                () -> node.error("a fault starts with its kind, as in \"- fault: kill-node\""));
    FaultKind kind =
        FaultKind.all().stream()
            .filter(each -> each.name().equals(EnumNames.normalize(name.text())))
            .findFirst()
            .orElseThrow(
                () ->
                    name.error(
                        SpellingSuggestions.unknown(
                            "fault",
                            name.text(),
                            FaultKind.all().stream().map(FaultKind::name).toList())));
    List<Setting<?>> settings = Stream.concat(common.stream(), kind.settings().stream()).toList();
    ParameterGrid grid =
        ParameterGrid.read(
            node,
            settings,
            other -> {
              if (!other.name().equals("fault")) {
                throw other
                    .key()
                    .error(
                        SpellingSuggestions.unknown(
                            kind.name() + " key",
                            other.key().text(),
                            settings.stream().map(Setting::name).toList()));
              }
            });
    return new FaultEntry(node.place(), kind, settings, grid);
  }
}
