package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.testbed.redis.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Kills Redis, and starts it again on whatever it had saved. */
record KillRedis(Duration down) implements Fault {
  static final FaultKind KIND =
      new FaultKind(
          "kill-redis",
          "SIGKILL of the first room's master, and a restart.",
          List.of(FaultKind.DOWN),
          values -> new KillRedis(FaultKind.time(values, FaultKind.DOWN)));

  @Override
  public Needs needs() {
    return Needs.SERVER;
  }

  @Override
  public void play(Stage stage) throws IOException, InterruptedException {

    stage.dataIncident(
        "kill Redis",
        () -> {
          Optional<RedisServer> master = stage.firstMaster();
          if (master.isPresent()) {
            master.get().kill();
            stage.hold(down);
            master.get().restart();
          }
        });
  }
}
