package dev.fanoutbench.chaos.fault;

import static java.util.stream.Collectors.toCollection;

import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.testbed.load.Clients;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Makes a share of the clients, drawn by the seed, misbehave for a while. */
record DisturbClients(
    String verb, BiFunction<Clients, BitSet, Runnable> disturb, double share, Duration length)
    implements Fault {
  private static final Setting<Double> SHARE =
      Setting.of("share", Forms.percent(1), "100%", "How many of the clients; one at least.");
  private static final Setting<Long> TO =
      Setting.required("to", Forms.size(1, 1L << 40), "Bytes per second that each reads.");

  static final FaultKind SLOW =
      new FaultKind(
          "slow-clients",
          "Clients read slowly.",
          List.of(SHARE, FaultKind.FOR, TO),
          values ->
              of(values, "slow down", (audience, who) -> audience.slowDown(who, values.get(TO))));
  static final FaultKind STALL =
      new FaultKind(
          "stall-clients",
          "Clients stop reading.",
          List.of(SHARE, FaultKind.FOR),
          values -> of(values, "stall", (audience, who) -> audience.slowDown(who, 0)));
  static final FaultKind DROP =
      new FaultKind(
          "drop-clients",
          "Clients hang up, and later all come back at once.",
          List.of(SHARE, FaultKind.FOR),
          values -> of(values, "drop", Clients::sendAway));

  private static Fault of(
      Values values, String verb, BiFunction<Clients, BitSet, Runnable> disturb) {
    return new DisturbClients(
        verb, disturb, values.get(SHARE), FaultKind.time(values, FaultKind.FOR));
  }

  @Override
  public Needs needs() {
    return Needs.nodes(Set.of(Needs.Control.CLIENTS), Set.of(), Set.of());
  }

  @Override
  public void play(Stage stage) throws IOException, InterruptedException {
    Clients audience = stage.props().clients().orElseThrow();
    int count = (int) Math.max(1, Math.round(share * audience.size()));
    List<Integer> clients =
        IntStream.range(0, audience.size()).boxed().collect(toCollection(ArrayList::new));
    Collections.shuffle(clients, new Random(stage.random().nextLong()));
    BitSet chosen = new BitSet();
    clients.subList(0, count).forEach(chosen::set);
    stage.clientIncident(
        verb + " " + count + (count == 1 ? " client" : " clients"),
        chosen,
        () -> stage.hold(length, List.of(disturb.apply(audience, chosen))));
  }
}
