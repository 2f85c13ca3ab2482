package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.chaos.file.BadInput;
import dev.fanoutbench.chaos.file.Choices;
import dev.fanoutbench.chaos.file.Item;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Span;
import dev.fanoutbench.chaos.file.Spelling;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.impl.support.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A fault as a file gives it. */
public record FaultEntry(String place, FaultKind kind, List<Setting<?>> settings, Choices choices) {
  public static final Setting<Span> AT =
      Setting.required("at", Span.FORM, "When it starts, after warm-up.");

  /** An entry of {@code faults:}. */
  public static FaultEntry timed(Item item) {
    return read(item, List.of(AT));
  }

  /** An entry of a random mix. */
  static FaultEntry untimed(Item item) {
    return read(item, List.of());
  }

  public Map<String, Object> json() {
    Map<String, Object> json = new LinkedHashMap<>(Map.of("fault", kind.name()));
    json.putAll(choices.json(settings));
    return json;
  }

  /** {@code values} are the scenario's and this entry's. */
  public Fault create(Values values) {
    try {
      return kind.create().apply(values);
    } catch (BadInput placed) {
      throw placed;
    } catch (IllegalArgumentException e) {
      throw new BadInput(place, kind.name() + " " + e.getMessage());
    }
  }

  private static FaultEntry read(Item item, List<Setting<?>> common) {
    Item name =
        item.find("fault")
            .orElseThrow(
                () -> item.error("a fault starts with its kind, as in \"- fault: kill-node\""));
    FaultKind kind =
        FaultKind.all().stream()
            .filter(each -> each.name().equals(Names.normal(name.text())))
            .findFirst()
            .orElseThrow(
                () ->
                    name.error(
                        Spelling.unknown(
                            "fault",
                            name.text(),
                            FaultKind.all().stream().map(FaultKind::name).toList())));
    List<Setting<?>> settings = Stream.concat(common.stream(), kind.settings().stream()).toList();
    Choices choices =
        Choices.read(
            item,
            settings,
            other -> {
              if (!other.name().equals("fault")) {
                throw other
                    .key()
                    .error(
                        Spelling.unknown(
                            kind.name() + " key",
                            other.key().text(),
                            settings.stream().map(Setting::name).toList()));
              }
            });
    return new FaultEntry(item.place(), kind, settings, choices);
  }
}
