package dev.fanoutbench.chaos.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The settings that part of a file gives, each with one value or a list of values to sweep. */
public record ParameterGrid(Map<Setting<?>, List<SettingValue<?>>> given) {
  public static final int MAX_COMBINATIONS = 200;

  /** Reads the entries that name one of the settings, and passes the rest to {@code onOther}. */
  public static ParameterGrid read(
      ConfigNode mapping, List<Setting<?>> settings, Consumer<ConfigNode.Entry> onOther) {
    Map<Setting<?>, List<SettingValue<?>>> values = new LinkedHashMap<>();
    for (ConfigNode.Entry entry : mapping.entries()) {
      settings.stream()
          .filter(setting -> setting.name().equals(entry.name()))
          .findFirst()
          .ifPresentOrElse(
              setting -> values.put(setting, setting.read(entry.value())),
              () -> onOther.accept(entry));
    }
    for (Setting<?> setting : settings) {
      if (setting.isRequired() && !values.containsKey(setting)) {
        throw mapping.error("\"" + setting.name() + "\" is missing");
      }
    }
    return new ParameterGrid(values);
  }

  public static <T> ParameterGrid of(Setting<T> setting, T value, String place) {
    return new ParameterGrid(Map.of(setting, List.of(new SettingValue<>(setting, value, place))));
  }

  /** Returns the Cartesian product of the lists. The last list varies fastest. */
  public static <T> List<List<T>> product(List<List<T>> lists, String place) {
    List<List<T>> product = List.of(List.of());
    for (List<T> list : lists) {
      if ((long) product.size() * list.size() > MAX_COMBINATIONS) {
        throw new BadInputException(
            place, "the lists make more than " + MAX_COMBINATIONS + " variants");
      }
      product =
          product.stream()
              .flatMap(
                  start ->
                      list.stream()
                          .map(last -> Stream.concat(start.stream(), Stream.of(last)).toList()))
              .toList();
    }
    return product;
  }

  /** Returns a grid with more settings, which override those of this grid. */
  public ParameterGrid overriddenBy(ParameterGrid overrides) {
    Map<Setting<?>, List<SettingValue<?>>> all = new LinkedHashMap<>(given);
    all.putAll(overrides.given);
    return new ParameterGrid(all);
  }

  public ParameterGrid without(List<Setting<?>> settings) {
    Map<Setting<?>, List<SettingValue<?>>> rest = new LinkedHashMap<>(given);
    rest.keySet().removeAll(settings);
    return new ParameterGrid(rest);
  }

  public List<List<SettingValue<?>>> combinations(String place) {
    return product(List.copyOf(given.values()), place);
  }

  /** Returns the names of the settings that were given by flags. */
  public List<String> namesSetByFlags() {
    return given.values().stream()
        .map(values -> values.get(0))
        .filter(value -> value.place().startsWith("--"))
        .map(value -> value.setting().name())
        .toList();
  }

  public boolean sweeps(Setting<?> setting) {
    return given.getOrDefault(setting, List.of()).size() > 1;
  }

  /** Returns these settings in the form of a scenario file, defaults included. */
  public Map<String, Object> json(List<Setting<?>> settings) {
    Map<String, Object> json = new LinkedHashMap<>();
    for (Setting<?> setting : settings) {
      List<SettingValue<?>> values = given.get(setting);
      if (values != null) {
        json.put(
            setting.name(),
            values.size() == 1
                ? values.get(0).json()
                : values.stream().map(SettingValue::json).toList());
      } else if (setting.savesDefault()) {
        setting.defaultValue().ifPresent(value -> json.put(setting.name(), value.json()));
      }
    }
    return json;
  }
}
