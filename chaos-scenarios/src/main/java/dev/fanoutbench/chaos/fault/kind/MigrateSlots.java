package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.checker.history.FaultEvent.Scope;
import dev.fanoutbench.infra.redis.ClusterDeployment;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.redis.RedisTopology;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Moves the slot of each room in turn to another master. */
record MigrateSlots(Duration over) implements Fault {
  static final FaultKind KIND =
      new FaultKind(
          "migrate-slots",
          "Moves each room's slot to the next master.",
          List.of(FaultKind.OVER),
          MigrateSlots::of);

  private static Fault of(SettingValues values) {
    if (values.get(RedisSection.TOPOLOGY) != RedisTopology.CLUSTER) {
      throw new IllegalArgumentException("needs \"topology: cluster\" under redis");
    }
    return new MigrateSlots(FaultKind.time(values, FaultKind.OVER));
  }

  @Override
  public FaultRequirements requirements() {
    return FaultRequirements.SERVER;
  }

  @Override
  public void inject(FaultContext context) throws IOException, InterruptedException {
    ClusterDeployment cluster = (ClusterDeployment) context.system().redis();
    Map<String, List<String>> rooms = context.system().keys().byRoom(cluster);
    if (rooms.isEmpty()) {
      context.inject(
          "move slots",
          Scope.NONE,
          () -> context.markIneffective("the target has no key or channel in Redis"));
    }
    context.forEachStaggered(
        List.copyOf(rooms.entrySet()),
        over,
        room ->
            context.inject(
                "move the slot of " + room.getKey(),
                Scope.ALL,
                () -> move(room.getValue(), cluster)));
  }

  /** Migrates the slots of these keys. Keys with one hash tag share a slot, which moves once. */
  private static void move(List<String> keys, ClusterDeployment cluster)
      throws IOException, InterruptedException {
    RedisServer anyMaster = cluster.masters().get(0);
    Set<Long> moved = new HashSet<>();
    for (String key : keys) {
      if (moved.add(anyMaster.call("CLUSTER", "KEYSLOT", key).number())) {
        cluster.migrateSlotOf(key);
      }
    }
  }
}
