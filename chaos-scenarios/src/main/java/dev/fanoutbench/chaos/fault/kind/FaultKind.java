package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.config.RelativeDuration;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * A type of fault: its name in a file, its settings, and a factory that takes their values and the
 * scenario's.
 */
public record FaultKind(
    String name, String help, List<Setting<?>> settings, Function<SettingValues, Fault> create) {
  static final Setting<RelativeDuration> FOR =
      Setting.required("for", RelativeDuration.TYPE, "How long it lasts.");
  static final Setting<RelativeDuration> DOWN =
      Setting.of("down", RelativeDuration.TYPE, "0s", "The wait before the restart.");
  static final Setting<RelativeDuration> OVER =
      Setting.of("over", RelativeDuration.TYPE, "0s", "The time over which the turns are spread.");

  public static List<FaultKind> all() {
    return List.of(
        StopNode.KILL,
        StopNode.STOP,
        PauseNode.KIND,
        AddNode.KIND,
        ResetLink.KIND,
        DegradeLink.BLACK_HOLE,
        DegradeLink.DELAY,
        DegradeLink.CAP,
        DegradeLink.LOSE_REPLIES,
        DisturbClients.SLOW,
        DisturbClients.STALL,
        DisturbClients.DROP,
        FlakyClients.KIND,
        KillProducer.KIND,
        CutSubscriptions.KIND,
        KillRedis.KIND,
        FailOver.KIND,
        MigrateSlots.KIND,
        FlushRedis.KIND,
        RandomMix.KIND);
  }

  static Duration time(SettingValues values, Setting<RelativeDuration> setting) {
    return values.get(setting).resolve(values.get(TopLevelSection.DURATION));
  }
}
