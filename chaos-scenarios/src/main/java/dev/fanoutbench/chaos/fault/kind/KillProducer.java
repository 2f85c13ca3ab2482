package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.checker.history.FaultEvent.Scope;
import dev.fanoutbench.testbed.fleet.FleetNode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Kills the producer process, with its outbox relay, and restarts it. */
record KillProducer(Duration down) implements Fault {
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(60);

  static final FaultKind KIND =
      new FaultKind(
          "kill-producer",
          "SIGKILL of the jobs' producer, and a restart.",
          List.of(FaultKind.DOWN),
          values -> new KillProducer(FaultKind.time(values, FaultKind.DOWN)));

  @Override
  public FaultRequirements requirements() {
    return FaultRequirements.nodes(Set.of(FaultRequirements.Control.PRODUCER), Set.of(), Set.of());
  }

  @Override
  public void inject(FaultContext context) throws IOException, InterruptedException {
    FleetNode producer = context.system().producer().orElseThrow();
    Runnable release = producer.lock(LOCK_TIMEOUT);
    try {
      context.inject(
          "kill the producer",
          Scope.NONE,
          () -> {
            producer.beginShutdown(/* graceful= */ false);
            context.hold(down);
            producer.relaunch(/* renamed= */ false, Optional.empty());
            producer.awaitReady();
          });
    } finally {
      release.run();
    }
  }
}
