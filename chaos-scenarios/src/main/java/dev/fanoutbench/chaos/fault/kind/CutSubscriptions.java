package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.fault.RedisKeyFinder;
import dev.fanoutbench.checker.history.FaultEvent.Scope;
import dev.fanoutbench.infra.redis.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Disconnects every Pub/Sub subscriber and refuses new ones for a while. Other commands work. */
record CutSubscriptions(Duration length) implements Fault {
  static final FaultKind KIND =
      new FaultKind(
          "cut-subscriptions",
          "Redis drops its subscribers, and refuses new ones.",
          List.of(FaultKind.FOR),
          values -> new CutSubscriptions(FaultKind.time(values, FaultKind.FOR)));

  @Override
  public FaultRequirements requirements() {
    return FaultRequirements.SERVER;
  }

  @Override
  public void inject(FaultContext context) throws IOException, InterruptedException {
    List<RedisServer> masters = context.system().redis().masters();
    context.inject(
        "cut subscriptions",
        Scope.ALL,
        () -> {
          if (masters.stream().noneMatch(RedisKeyFinder::hasSubscribers)) {
            context.markIneffective("Redis has no subscriber");
          }
          for (RedisServer master : masters) {
            master
                .call("ACL", "SETUSER", "default", "-subscribe", "-ssubscribe", "-psubscribe")
                .check();
            master.call("CLIENT", "KILL", "TYPE", "pubsub").check();
          }
          context.hold(length);
          masters.forEach(master -> master.call("ACL", "SETUSER", "default", "+@all").check());
        });
  }
}
