package dev.fanoutbench.chaos.config;

/** A setting's value, and where it was written. */
public record SettingValue<T>(Setting<T> setting, T value, String place) {
  public Object json() {
    return setting.json(value);
  }
}
