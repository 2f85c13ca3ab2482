package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.testbed.ledger.Incident.Scope;
import dev.fanoutbench.testbed.redis.Cluster;
import dev.fanoutbench.testbed.redis.RedisServer;
import dev.fanoutbench.testbed.redis.Topology;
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

  private static Fault of(Values values) {
    if (values.get(RedisSection.TOPOLOGY) != Topology.CLUSTER) {
      throw new IllegalArgumentException("needs \"topology: cluster\" under redis");
    }
    return new MigrateSlots(FaultKind.time(values, FaultKind.OVER));
  }

  @Override
  public Needs needs() {
    return Needs.SERVER;
  }

  @Override
  public void play(Stage stage) throws IOException, InterruptedException {
    Cluster cluster = (Cluster) stage.props().redis();
    Map<String, List<String>> rooms = stage.props().redisKeys().byRoom(cluster);
    if (rooms.isEmpty()) {
      stage.incident(
          "move slots",
          Scope.NONE,
          () -> stage.missed("the target has no key or channel in Redis"));
    }
    stage.inTurns(
        List.copyOf(rooms.entrySet()),
        over,
        room ->
            stage.incident(
                "move the slot of " + room.getKey(),
                Scope.ALL,
                () -> move(room.getValue(), cluster)));
  }

  /** Keys with one hash tag share a slot, which moves once. */
  private static void move(List<String> keys, Cluster cluster)
      throws IOException, InterruptedException {
    RedisServer asked = cluster.masters().get(0);
    Set<Long> moved = new HashSet<>();
    for (String key : keys) {
      if (moved.add(asked.call("CLUSTER", "KEYSLOT", key).number())) {
        cluster.migrateSlotOf(key);
      }
    }
  }
}
