package dev.fanoutbench.chaos.fault.kind;

import static java.util.stream.Collectors.toCollection;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.fault.FaultRequirements.Control;
import dev.fanoutbench.checker.history.FaultEvent.Effect;
import dev.fanoutbench.loadgen.client.ClientControl;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Slows, stalls or disconnects a share of the clients, chosen by the seed, for a while. */
record DisturbClients(
    String verb,
    Set<Effect> effects,
    Disturbance disturb,
    double share,
    Duration length,
    boolean isOneDrop)
    implements Fault {
  /** Starts to disturb some clients, and returns the action that ends it. */
  interface Disturbance {
    Runnable start(ClientControl control, BitSet clients, long seed);
  }

  static final Setting<Double> SHARE =
      Setting.of("share", ValueTypes.percent(1), "100%", "How many of the clients; one at least.");
  private static final Setting<Long> TO =
      Setting.required("to", ValueTypes.size(1, 1L << 40), "Bytes per second that each reads.");

  private static final Set<Effect> THROTTLING =
      Set.of(Effect.THROTTLES_CLIENTS, Effect.HOLDS_TRAFFIC);

  static final FaultKind SLOW =
      new FaultKind(
          "slow-clients",
          "Clients read slowly.",
          List.of(SHARE, FaultKind.FOR, TO),
          values ->
              of(
                  values,
                  "slow down",
                  THROTTLING,
                  (control, clients, seed) -> control.throttle(clients, values.get(TO))));
  static final FaultKind STALL =
      new FaultKind(
          "stall-clients",
          "Clients stop reading.",
          List.of(SHARE, FaultKind.FOR),
          values ->
              of(
                  values,
                  "stall",
                  THROTTLING,
                  (control, clients, seed) -> control.throttle(clients, 0)));
  static final FaultKind DROP =
      new FaultKind(
          "drop-clients",
          "Clients hang up, and later all come back at once.",
          List.of(SHARE, FaultKind.FOR),
          values ->
              new DisturbClients(
                  "drop",
                  Set.of(Effect.DROPS_CLIENTS),
                  (control, clients, seed) -> control.disconnect(clients),
                  values.get(SHARE),
                  FaultKind.time(values, FaultKind.FOR),
                  true));

  static Fault of(SettingValues values, String verb, Set<Effect> effects, Disturbance disturb) {
    return new DisturbClients(
        verb, effects, disturb, values.get(SHARE), FaultKind.time(values, FaultKind.FOR), false);
  }

  @Override
  public FaultRequirements requirements() {
    boolean dropsAll = share == 1 && isOneDrop;
    return FaultRequirements.nodes(
        dropsAll ? Set.of(Control.CLIENTS) : Set.of(Control.CLIENTS, Control.CLIENT_SOCKETS),
        Set.of(),
        Set.of());
  }

  @Override
  public void inject(FaultContext context) throws IOException, InterruptedException {
    ClientControl control = context.system().clients().orElseThrow();
    int count = (int) Math.max(1, Math.round(share * control.size()));
    List<Integer> clients =
        IntStream.range(0, control.size()).boxed().collect(toCollection(ArrayList::new));
    long seed = context.random().nextLong();
    Collections.shuffle(clients, new Random(seed));
    BitSet chosen = new BitSet();
    clients.subList(0, count).forEach(chosen::set);
    context.injectOnClients(
        verb + " " + count + (count == 1 ? " client" : " clients"),
        chosen,
        effects,
        () -> context.hold(length, List.of(disturb.start(control, chosen, seed))));
  }
}
