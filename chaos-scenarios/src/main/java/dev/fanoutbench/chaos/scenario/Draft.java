package dev.fanoutbench.chaos.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.chaos.fault.FaultEntry;
import dev.fanoutbench.chaos.file.Item;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Spelling;
import dev.fanoutbench.chaos.file.YamlFile;
import dev.fanoutbench.chaos.settings.Section;
import dev.fanoutbench.impl.support.Names;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A scenario file that a program edits before it is read. */
public record Draft(String name, Item root) {
  public static Draft empty(String name) {
    return new Draft(name, new Item.Mapping(name, List.of()));
  }

  public static Draft builtIn(String name) throws IOException {
    String normal = Names.normal(name);
    return new Draft(
        normal,
        YamlFile.read(normal, new ByteArrayInputStream(BuiltIns.text(name).getBytes(UTF_8))));
  }

  /** With a setting, in whichever section it belongs to. */
  public Draft with(String key, Item value) {
    Setting<?> setting =
        Section.allSettings().stream()
            .filter(each -> each.name().equals(Names.normal(key)))
            .findFirst()
            .orElseThrow(
                () ->
                    value.error(
                        Spelling.unknown(
                            "setting",
                            key,
                            Section.allSettings().stream().map(Setting::name).toList())));
    var unused = setting.read(value);
    for (Section section : Section.nested()) {
      if (section.settings().contains(setting)) {
        Item old = root.find(section.name()).orElse(new Item.Mapping(value.place(), List.of()));
        return new Draft(name, put(root, section.name(), put(old, setting.name(), value)));
      }
    }
    return new Draft(name, put(root, setting.name(), value));
  }

  public Draft withFault(Item fault) {
    var unused = FaultEntry.timed(fault);
    List<Item> faults = new ArrayList<>(root.find("faults").map(Item::items).orElse(List.of()));
    faults.add(fault);
    return new Draft(name, put(root, "faults", new Item.Sequence(fault.place(), faults)));
  }

  public Scenario read(Map<Setting<?>, String> flags) {
    return ScenarioFile.read(name, root, flags);
  }

  private static Item put(Item mapping, String key, Item value) {
    List<Item.Entry> entries = new ArrayList<>(mapping.entries());
    entries.removeIf(entry -> entry.name().equals(key));
    entries.add(new Item.Entry(new Item.Text(value.place(), key), value));
    return new Item.Mapping(mapping.place(), entries);
  }
}
