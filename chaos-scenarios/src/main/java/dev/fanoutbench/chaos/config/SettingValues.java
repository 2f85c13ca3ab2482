package dev.fanoutbench.chaos.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One value for each setting that was given. The other settings have their defaults. */
public record SettingValues(List<SettingValue<?>> given) {
  public static final SettingValues NONE = new SettingValues(List.of());

  /** Returns the value of a setting that is required or has a default. */
  public <T> T get(Setting<T> setting) {
    return find(setting).orElseThrow();
  }

  public <T> Optional<T> find(Setting<T> setting) {
    return given(setting).or(setting::defaultValue).map(SettingValue::value);
  }

  public <T> Optional<Object> json(Setting<T> setting) {
    return find(setting).map(setting::json);
  }

  /** Returns the values of these settings by name, leaving out settings that were not given. */
  public Map<String, Object> json(List<Setting<?>> settings) {
    Map<String, Object> json = new LinkedHashMap<>();
    settings.forEach(
        setting -> given(setting).ifPresent(value -> json.put(setting.name(), value.json())));
    return json;
  }

  public boolean has(Setting<?> setting) {
    return given(setting).isPresent();
  }

  /** Returns a copy with more values, which override the existing ones. */
  public SettingValues overriddenBy(List<SettingValue<?>> overrides) {
    return new SettingValues(Stream.concat(overrides.stream(), given.stream()).toList());
  }

  /** Returns an error located at the first of these settings that was given. */
  public BadInputException error(String cause, Setting<?>... candidates) {
    String place =
        Stream.of(candidates)
            .flatMap(each -> given(each).stream())
            .map(SettingValue::place)
            .findFirst()
            .orElse("the scenario");
    return new BadInputException(place, cause);
  }

  @SuppressWarnings("unchecked") // A value has the type of its setting.
  private <T> Optional<SettingValue<T>> given(Setting<T> setting) {
    return given.stream()
        .filter(each -> each.setting().equals(setting))
        .map(each -> (SettingValue<T>) each)
        .findFirst();
  }
}
