package dev.fanoutbench.chaos.settings;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.testbed.fleet.HealthChecker;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The {@code balancer:} section: a load balancer between the clients and the nodes. */
public final class BalancerSection {
  private static final Setting<Duration> HEALTH_CHECK =
      Setting.optional(
          "health-check",
          ValueTypes.duration(Duration.ofMillis(50), Duration.ofMinutes(1)),
          "The interval of the checks by which the balancer learns that a node is down or up.");
  private static final Setting<Integer> FAILED_CHECKS =
      Setting.withUnsavedDefault(
          "failed-checks",
          ValueTypes.count(1, 10),
          "2",
          "After this many failed checks in a row, a node gets no new connections.");
  private static final Setting<Duration> DRAINING =
      Setting.optional(
          "draining",
          ValueTypes.duration(Duration.ZERO, Duration.ofHours(1)),
          "A node that is stopped gets no new connections, and its open ones are cut after this.");
  public static final Setting<Duration> IDLE_TIMEOUT =
      Setting.optional(
          "idle-timeout",
          ValueTypes.duration(Duration.ofMillis(100), Duration.ofHours(1)),
          "A connection on which nothing passes for this long is closed.");
  public static final Setting<Boolean> TLS =
      Setting.withUnsavedDefault(
          "tls", ValueTypes.onOff(), "false", "Whether clients use TLS, which the balancer ends.");

  public static final SettingsSection SECTION =
      new SettingsSection(
          "balancer", List.of(HEALTH_CHECK, FAILED_CHECKS, DRAINING, IDLE_TIMEOUT, TLS));

  private BalancerSection() {}

  /** Whether any setting is given, which puts a proxy in front of each node. */
  public static boolean isUsed(SettingValues values) {
    return SECTION.settings().stream().anyMatch(values::has);
  }

  /** Returns how nodes are checked; empty if the balancer knows their state at once. */
  public static Optional<HealthChecker.Settings> healthChecks(SettingValues values) {
    return values
        .find(HEALTH_CHECK)
        .map(
            interval ->
                new HealthChecker.Settings(
                    interval, values.get(FAILED_CHECKS), values.find(DRAINING)));
  }

  public static void check(SettingValues values) {
    for (Setting<?> setting : List.of(FAILED_CHECKS, DRAINING)) {
      if (values.has(setting) && !values.has(HEALTH_CHECK)) {
        throw values.error(setting.name() + " needs a health-check, such as 1s", setting);
      }
    }
  }
}
