package dev.fanoutbench.chaos.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The settings that a part of a file gives, each with one value or with a list to sweep. */
public record ParameterGrid(Map<Setting<?>, List<SettingValue<?>>> offered) {
  public static final int MAX_COMBINATIONS = 200;

  /** Reads the entries that name one of the settings, and hands over any other. */
  public static ParameterGrid read(
      ConfigNode mapping, List<Setting<?>> settings, Consumer<ConfigNode.Entry> onOther) {
    Map<Setting<?>, List<SettingValue<?>>> offered = new LinkedHashMap<>();
    for (ConfigNode.Entry entry : mapping.entries()) {
      settings.stream()
          .filter(setting -> setting.name().equals(entry.name()))
          .findFirst()
          .ifPresentOrElse(
              setting -> offered.put(setting, setting.read(entry.value())),
              () -> onOther.accept(entry));
    }
    for (Setting<?> setting : settings) {
      if (setting.isRequired() && !offered.containsKey(setting)) {
        throw mapping.error("\"" + setting.name() + "\" is missing");
      }
    }
    return new ParameterGrid(offered);
  }

  public static <T> ParameterGrid of(Setting<T> setting, T value, String place) {
    return new ParameterGrid(Map.of(setting, List.of(new SettingValue<>(setting, value, place))));
  }

  /** Every way to take one element from each list; the last list varies fastest. */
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

  /** With more choices, which override those here. */
  public ParameterGrid and(ParameterGrid more) {
    Map<Setting<?>, List<SettingValue<?>>> all = new LinkedHashMap<>(offered);
    all.putAll(more.offered);
    return new ParameterGrid(all);
  }

  public ParameterGrid without(List<Setting<?>> settings) {
    Map<Setting<?>, List<SettingValue<?>>> rest = new LinkedHashMap<>(offered);
    rest.keySet().removeAll(settings);
    return new ParameterGrid(rest);
  }

  public List<List<SettingValue<?>>> combinations(String place) {
    return product(List.copyOf(offered.values()), place);
  }

  /** The names of the settings that a flag gave. */
  public List<String> flagged() {
    return offered.values().stream()
        .map(values -> values.get(0))
        .filter(value -> value.place().startsWith("--"))
        .map(value -> value.setting().name())
        .toList();
  }

  public boolean sweeps(Setting<?> setting) {
    return offered.getOrDefault(setting, List.of()).size() > 1;
  }

  /** As a file would give these settings, defaults included. */
  public Map<String, Object> json(List<Setting<?>> settings) {
    Map<String, Object> json = new LinkedHashMap<>();
    for (Setting<?> setting : settings) {
      List<SettingValue<?>> values = offered.get(setting);
      if (values != null) {
        json.put(
            setting.name(),
            values.size() == 1
                ? values.get(0).json()
                : values.stream().map(SettingValue::json).toList());
      } else if (setting.savesDefault()) {
        setting.fallback().ifPresent(value -> json.put(setting.name(), value.json()));
      }
    }
    return json;
  }
}
