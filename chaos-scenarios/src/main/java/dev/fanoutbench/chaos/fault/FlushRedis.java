package dev.fanoutbench.chaos.fault;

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
        () -> stage.props().redis().masters().forEach(master -> master.call("FLUSHALL").check()));
  }
}
