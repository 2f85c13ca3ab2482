package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.infra.redis.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Kills Redis, and restarts it with whatever data it had persisted. */
record KillRedis(Duration down) implements Fault {
  static final FaultKind KIND =
      new FaultKind(
          "kill-redis",
          "SIGKILL of the first room's master, and a restart.",
          List.of(FaultKind.DOWN),
          values -> new KillRedis(FaultKind.time(values, FaultKind.DOWN)));

  @Override
  public FaultRequirements requirements() {
    return FaultRequirements.SERVER;
  }

  @Override
  public void inject(FaultContext context) throws IOException, InterruptedException {

    context.injectWithDataRisk(
        "kill Redis",
        () -> {
          Optional<RedisServer> master = context.firstMaster();
          if (master.isPresent()) {
            master.get().kill();
            context.hold(down);
            master.get().restart();
          }
        });
  }
}
