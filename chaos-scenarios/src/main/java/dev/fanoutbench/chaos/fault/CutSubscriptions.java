package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.testbed.ledger.Incident.Scope;
import dev.fanoutbench.testbed.redis.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Drops every Pub/Sub subscriber and keeps them out for a while. All other commands go on. */
record CutSubscriptions(Duration length) implements Fault {
  static final FaultKind KIND =
      new FaultKind(
          "cut-subscriptions",
          "Redis drops its subscribers, and refuses new ones.",
          List.of(FaultKind.FOR),
          values -> new CutSubscriptions(FaultKind.time(values, FaultKind.FOR)));

  @Override
  public Needs needs() {
    return Needs.SERVER;
  }

  @Override
  public void play(Stage stage) throws IOException, InterruptedException {
    List<RedisServer> masters = stage.props().redis().masters();
    stage.incident(
        "cut subscriptions",
        Scope.ALL,
        () -> {
          if (masters.stream().noneMatch(RedisKeys::hasSubscribers)) {
            stage.missed("Redis has no subscriber");
          }
          for (RedisServer master : masters) {
            master
                .call("ACL", "SETUSER", "default", "-subscribe", "-ssubscribe", "-psubscribe")
                .check();
            master.call("CLIENT", "KILL", "TYPE", "pubsub").check();
          }
          stage.hold(length);
          masters.forEach(master -> master.call("ACL", "SETUSER", "default", "+@all").check());
        });
  }
}
