package dev.fanoutbench.chaos.settings;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueType;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.loadgen.client.ReconnectPolicy;
import java.time.Duration;
import java.util.List;

/** The {@code reconnect:} section: how a client reconnects. */
public final class ReconnectSection {
  /** Where the built-in node continues after a reset. Clients of many rooms always get NEAR. */
  public enum Rewind {
    OLDEST,
    NEAR
  }

  private static final ValueType<Duration> WAIT =
      ValueTypes.duration(Duration.ZERO, Duration.ofMinutes(10));

  private static final Setting<Duration> DELAY =
      Setting.of("delay", WAIT, "250ms", "The wait before the first attempt.");
  private static final Setting<Double> JITTER =
      Setting.of(
          "jitter",
          ValueTypes.percent(1),
          "50%",
          "Each wait is longer or shorter by up to this much.");
  private static final Setting<Double> BACKOFF =
      Setting.of(
          "backoff",
          ValueTypes.number(1, 10),
          "1",
          "Each failed attempt multiplies the wait by this.");
  private static final Setting<Duration> MAX_DELAY =
      Setting.of("max-delay", WAIT, "5s", "Where backoff ends.");
  private static final Setting<Boolean> RESUME =
      Setting.of("resume", ValueTypes.onOff(), "true", "Whether a client hands in its cursor.");
  public static final Setting<Rewind> REWIND =
      Setting.withUnsavedDefault(
          "rewind",
          ValueTypes.choice(Rewind.class),
          "oldest",
          "Where a client of one room continues if Redis has lost its cursor's entry.");

  public static final SettingsSection SECTION =
      new SettingsSection("reconnect", List.of(DELAY, JITTER, BACKOFF, MAX_DELAY, RESUME, REWIND));

  private ReconnectSection() {}

  public static ReconnectPolicy reconnect(SettingValues values) {
    return new ReconnectPolicy(
        values.get(DELAY),
        values.get(JITTER),
        values.get(BACKOFF),
        values.get(MAX_DELAY),
        values.get(RESUME));
  }
}
