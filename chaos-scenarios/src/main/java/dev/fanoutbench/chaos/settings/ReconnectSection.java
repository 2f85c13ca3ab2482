package dev.fanoutbench.chaos.settings;

import dev.fanoutbench.chaos.file.Form;
import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.testbed.load.Reconnect;
import java.time.Duration;
import java.util.List;

/** {@code reconnect:} how a client comes back. */
public final class ReconnectSection {
  private static final Form<Duration> WAIT = Forms.duration(Duration.ZERO, Duration.ofMinutes(10));

  private static final Setting<Duration> DELAY =
      Setting.of("delay", WAIT, "250ms", "The wait before the first attempt.");
  private static final Setting<Double> JITTER =
      Setting.of(
          "jitter", Forms.percent(1), "50%", "Each wait is longer or shorter by up to this much.");
  private static final Setting<Double> BACKOFF =
      Setting.of(
          "backoff", Forms.number(1, 10), "1", "Each failed attempt multiplies the wait by this.");
  private static final Setting<Duration> MAX_DELAY =
      Setting.of("max-delay", WAIT, "5s", "Where backoff ends.");
  private static final Setting<Boolean> RESUME =
      Setting.of("resume", Forms.onOff(), "true", "Whether a client hands in its cursor.");

  static final Section SECTION =
      new Section("reconnect", List.of(DELAY, JITTER, BACKOFF, MAX_DELAY, RESUME));

  private ReconnectSection() {}

  public static Reconnect reconnect(Values values) {
    return new Reconnect(
        values.get(DELAY),
        values.get(JITTER),
        values.get(BACKOFF),
        values.get(MAX_DELAY),
        values.get(RESUME));
  }
}
