package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.testbed.redis.Cluster;
import dev.fanoutbench.testbed.redis.Topology;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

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
    stage.inTurns(
        List.copyOf(stage.props().keys().entrySet()),
        over,
        room ->
            stage.incident(
                "move the slot of " + room.getKey(), () -> cluster.migrateSlotOf(room.getValue())));
  }
}
