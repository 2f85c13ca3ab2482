package dev.fanoutbench.bench.macro;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the highest rate that each server holds on one core, and its latency at a low rate. The
 * servers take turns at each step, so that drift in the machine's speed affects them all.
 */
public final class SideBySide {
  private static final String SERVERS =
      "nchan,relay,pubsub,streams,hybrid,plain-broadcast,pubsub/java-websocket";
  private static final double MAX_P99_MS = 100;
  private static final int FIRST_DELIVERIES_PER_SECOND = 20_000;
  private static final int LOW_RATE = 20;
  private static final int LOW_RATE_MEASUREMENTS = 5;
  private static final int WARM_UP_RUNS = 3;
  private static final int STEP_FACTOR = 4;
  private static final double PRECISION = 1.1;

  private final ServerLauncher launcher;
  private final ExternalMeter meter;
  private final List<Double> lowRateP50sMs = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();
  private ServerProcess server;
  private int held;
  private int failed = Integer.MAX_VALUE;
  private boolean settled;
  private double heldP99Ms = Double.NaN;

  private SideBySide(ServerLauncher launcher, String name, ExternalMeter meter)
      throws IOException, InterruptedException {
    this.launcher = launcher;
    this.meter = meter;
    server = launcher.start(name, List.of());
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int clients = Integer.getInteger("clients", 1000);
    int rooms = Integer.getInteger("rooms", 1);
    int roomsPerClient = Integer.getInteger("each", 1);
    int perRoom = clients * roomsPerClient / rooms;
    int firstRate = Math.max(1, FIRST_DELIVERIES_PER_SECOND / Math.max(10, perRoom));
    String names = System.getProperty("servers", "");
    try (ServerLauncher launcher = ServerLauncher.onTwoCores()) {
      ExternalMeter meter = new ExternalMeter(launcher.workspace, clients, rooms, roomsPerClient);
      List<SideBySide> all = new ArrayList<>();
      for (String name : (names.isEmpty() ? SERVERS : names).split(",", -1)) {
        all.add(new SideBySide(launcher, name, meter));
      }
      for (SideBySide each : all) {
        each.warmUp(firstRate);
      }
      while (!all.stream().allMatch(each -> each.settled)) {
        for (SideBySide each : all) {
          each.tryNextRate(firstRate);
        }
      }
      for (int i = 0; i < LOW_RATE_MEASUREMENTS; i++) {
        for (SideBySide each : all) {
          each.lowRateP50sMs.add(meter.measure(each.server, LOW_RATE).p50Ms());
        }
      }
      print(all, perRoom);
    }
  }

  static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  /** On one core, a JVM's compiler competes with the load for about 20 s. */
  private void warmUp(int rate) throws IOException, InterruptedException {
    for (int i = 0; i < WARM_UP_RUNS; i++) {
      holds(rate);
    }
    heldP99Ms = Double.NaN;
  }

  /**
   * Narrows the search, and then climbs in small steps until a rate fails: the rate that bounded
   * the search may have failed only because the server was still cold.
   */
  private void tryNextRate(int firstRate) throws IOException, InterruptedException {
    if (settled) {
      return;
    }
    boolean climbing = failed <= stepAbove(held);
    int rate = climbing ? stepAbove(held) : nextRate(firstRate);
    if (holdsInTwoTries(rate)) {
      held = rate;
    } else {
      failed = rate;
      settled = climbing;
    }
  }

  /** One stall of the machine can fail a try. */
  private boolean holdsInTwoTries(int rate) throws IOException, InterruptedException {
    boolean first = holds(rate);
    return first || holds(rate);
  }

  private static int stepAbove(int rate) {
    return Math.max(rate + 1, (int) (rate * PRECISION));
  }

  private int nextRate(int firstRate) {
    if (failed == Integer.MAX_VALUE) {
      return Math.max(firstRate, held * STEP_FACTOR);
    }
    double floor = Math.max(held, failed / (STEP_FACTOR * STEP_FACTOR));
    return Math.max(held + 1, (int) Math.sqrt(floor * failed));
  }

  /** A server that crashes or refuses clients has not held the rate, and is restarted. */
  private boolean holds(int rate) throws IOException, InterruptedException {
    ExternalMeter.Measurement measurement;
    try {
      measurement = meter.measure(server, rate);
    } catch (IOException failure) {
      failures.add("%s at %,d: %s".formatted(server.name(), rate, failure.getMessage()));
      server.process().kill();
      server = launcher.start(server.name(), List.of());
      return false;
    }
    System.err.printf("%s at %,d: %s%n", server.name(), rate, measurement);
    boolean holds = measurement.complete() && measurement.p99Ms() <= MAX_P99_MS;
    heldP99Ms = holds ? measurement.p99Ms() : heldP99Ms;
    return holds;
  }

  private static void print(List<SideBySide> all, int perRoom) {
    SideBySide first = all.get(0);
    String lowRate = "p50 ms at " + LOW_RATE + "/s";
    System.out.printf(
        "%-22s messages/s deliveries/s vs first  p99 ms %14s vs first%n", "server", lowRate);
    for (SideBySide each : all) {
      System.out.printf(
          "%-22s %,10d %,12d %8.2f %7.1f %14.2f %8.2f%n",
          each.server.name(),
          each.held,
          (long) each.held * perRoom,
          (double) each.held / first.held,
          each.heldP99Ms,
          median(each.lowRateP50sMs),
          median(each.lowRateP50sMs) / median(first.lowRateP50sMs));
    }
    all.forEach(each -> each.failures.forEach(System.out::println));
  }
}
