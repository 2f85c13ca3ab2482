package dev.fanoutbench.chaos.config;

/** A setting's value, and its source location. */
public record SettingValue<T>(Setting<T> setting, T value, String place) {
  public Object json() {
    return setting.json(value);
  }
}
