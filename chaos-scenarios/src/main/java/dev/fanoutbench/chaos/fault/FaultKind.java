package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Span;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.settings.TopSection;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * A fault's name in a file, its settings, and how it is made from their values and the scenario's.
 */
public record FaultKind(
    String name, String help, List<Setting<?>> settings, Function<Values, Fault> create) {
  static final Setting<Span> FOR = Setting.required("for", Span.FORM, "How long it lasts.");
  static final Setting<Span> DOWN =
      Setting.of("down", Span.FORM, "0s", "The wait before the restart.");
  static final Setting<Span> OVER =
      Setting.of("over", Span.FORM, "0s", "The time over which the turns are spread.");

  public static List<FaultKind> all() {
    return List.of(
        EndNode.KILL,
        EndNode.STOP,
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
        KillProducer.KIND,
        CutSubscriptions.KIND,
        KillRedis.KIND,
        FailOver.KIND,
        MigrateSlots.KIND,
        FlushRedis.KIND,
        RandomMix.KIND);
  }

  static Duration time(Values values, Setting<Span> setting) {
    return values.get(setting).of(values.get(TopSection.DURATION));
  }
}
