package dev.fanoutbench.chaos.file;

/** A setting's value, and where it was written. */
public record Value<T>(Setting<T> setting, T value, String place) {
  public Object json() {
    return setting.json(value);
  }
}
