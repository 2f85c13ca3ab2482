package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.infra.redis.RedisAdmin;
import dev.fanoutbench.infra.redis.RedisServer;
import java.io.IOException;
import java.util.List;

/** Deletes every key. */
record FlushRedis() implements Fault {
  static final FaultKind KIND =
      new FaultKind(
          "flush-redis", "FLUSHALL on every master.", List.of(), values -> new FlushRedis());

  @Override
  public FaultRequirements requirements() {
    return FaultRequirements.SERVER;
  }

  @Override
  public void inject(FaultContext context) throws IOException, InterruptedException {
    context.injectWithDataRisk(
        "flush Redis",
        () -> {
          List<RedisServer> masters = context.system().redis().masters();
          if (masters.stream().allMatch(FlushRedis::hasNoKeys)) {
            context.markIneffective("Redis held no key");
          }
          masters.forEach(master -> master.call("FLUSHALL").check());
        });
  }

  /** Whether all of the master's databases are empty. */
  private static boolean hasNoKeys(RedisServer master) {
    return RedisAdmin.fields(master.call("INFO", "keyspace")).isEmpty();
  }
}
