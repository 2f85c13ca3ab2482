package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.testbed.fleet.Node;
import dev.fanoutbench.testbed.ledger.Incident.Scope;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Kills the process that sends the jobs, with its relay, and starts it again. */
record KillProducer(Duration down) implements Fault {
  private static final Duration TURN_TIMEOUT = Duration.ofSeconds(60);

  static final FaultKind KIND =
      new FaultKind(
          "kill-producer",
          "SIGKILL of the jobs' producer, and a restart.",
          List.of(FaultKind.DOWN),
          values -> new KillProducer(FaultKind.time(values, FaultKind.DOWN)));

  @Override
  public Needs needs() {
    return Needs.nodes(Set.of(Needs.Control.PRODUCER), Set.of(), Set.of());
  }

  @Override
  public void play(Stage stage) throws IOException, InterruptedException {
    Node producer = stage.props().producer().orElseThrow();
    Runnable release = producer.awaitTurn(TURN_TIMEOUT);
    try {
      stage.incident(
          "kill the producer",
          Scope.NONE,
          () -> {
            producer.end(/* graceful= */ false);
            stage.hold(down);
            producer.relaunch(/* renamed= */ false, Optional.empty());
            producer.awaitReady();
          });
    } finally {
      release.run();
    }
  }
}
