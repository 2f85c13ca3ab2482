package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueType;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.loadgen.client.Flakiness;
import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The fault in which each client loses its connection again and again, on its own. */
final class FlakyClients {
  private static final ValueType<Duration> TIME =
      ValueTypes.duration(Duration.ofMillis(10), Duration.ofDays(1));

  private static final Setting<Duration> EVERY =
      Setting.required("every", TIME, "The mean time between a client's drops.");
  private static final Setting<Duration> AWAY =
      Setting.required(
          "away", TIME, "The median absence, which replaces the first reconnect delay.");
  private static final Setting<Duration> AWAY_P99 =
      Setting.optional(
          "away-p99", TIME, "The absence that one in a hundred exceeds; by default, away.");
  private static final Setting<Flakiness.Manner> MANNER =
      Setting.of(
          "manner", ValueTypes.choice(Flakiness.Manner.class), "reset", "How a connection ends.");

  static final FaultKind KIND =
      new FaultKind(
          "flaky-clients",
          "Each client drops by itself, again and again.",
          List.of(DisturbClients.SHARE, FaultKind.FOR, EVERY, AWAY, AWAY_P99, MANNER),
          FlakyClients::create);

  private FlakyClients() {}

  private static Fault create(SettingValues values) {
    Flakiness sample = flakiness(values, 0);
    if (sample.awayP99Nanos() < sample.awayNanos()) {
      throw new IllegalArgumentException("has an away-p99 below away, which is the median");
    }
    if (sample.meanAwayNanos() >= sample.everyNanos()) {
      throw new IllegalArgumentException(
          "has clients away for "
              + Units.format(Duration.ofMillis(Math.round(sample.meanAwayNanos() / 1e6)))
              + " on average, so every must be longer than that");
    }
    return DisturbClients.of(
        values,
        "keep dropping",
        Set.of(FaultEvent.Effect.DROPS_CLIENTS),
        (control, clients, seed) -> control.makeFlaky(clients, flakiness(values, seed)));
  }

  private static Flakiness flakiness(SettingValues values, long seed) {
    Duration away = values.get(AWAY);
    return new Flakiness(
        values.get(EVERY).toNanos(),
        away.toNanos(),
        values.find(AWAY_P99).orElse(away).toNanos(),
        values.get(MANNER),
        seed);
  }
}
