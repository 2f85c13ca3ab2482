package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.testbed.redis.Console;
import dev.fanoutbench.testbed.redis.RedisServer;
import java.io.IOException;
import java.util.List;

/** Deletes every key. */
record FlushRedis() implements Fault {
  static final FaultKind KIND =
      new FaultKind(
          "flush-redis", "FLUSHALL on every master.", List.of(), values -> new FlushRedis());

  @Override
  public Needs needs() {
    return Needs.SERVER;
  }

  @Override
  public void play(Stage stage) throws IOException, InterruptedException {
    stage.dataIncident(
        "flush Redis",
        () -> {
          List<RedisServer> masters = stage.props().redis().masters();
          if (masters.stream().allMatch(FlushRedis::hasNoKeys)) {
            stage.missed("Redis held no key");
          }
          masters.forEach(master -> master.call("FLUSHALL").check());
        });
  }

  /** In any of its databases. */
  private static boolean hasNoKeys(RedisServer master) {
    return Console.fields(master.call("INFO", "keyspace")).isEmpty();
  }
}
