package dev.fanoutbench.benchmark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Which rate does each server hold on one core, and how quick is it at a low one? The servers take
 * turns at each step, so that a drift of the machine touches them all.
 */
public final class SideBySide {
  private static final String SERVERS =
      "nchan,pubsub,streams,hybrid,plain-broadcast,pubsub/java-websocket";
  private static final double MAX_P99_MS = 100;
  private static final int FIRST_DELIVERIES_PER_SECOND = 20_000;
  private static final int LOW_RATE = 20;
  private static final int LOW_RATE_READINGS = 5;
  private static final int STRIDE = 4;
  private static final double PRECISION = 1.1;

  private final Stand stand;
  private final Meter meter;
  private final List<Double> lowRateP50sMs = new ArrayList<>();
  private final List<String> breakdowns = new ArrayList<>();
  private Stand.Server server;
  private int held;
  private int failed = Integer.MAX_VALUE;
  private double heldP99Ms = Double.NaN;

  private SideBySide(Stand stand, String name, Meter meter)
      throws IOException, InterruptedException {
    this.stand = stand;
    this.meter = meter;
    server = stand.start(name);
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int clients = Integer.getInteger("clients", 1000);
    int rooms = Integer.getInteger("rooms", 1);
    int perRoom = clients / rooms;
    int firstRate = Math.max(1, FIRST_DELIVERIES_PER_SECOND / Math.max(10, perRoom));
    String names = System.getProperty("servers", "");
    try (Stand stand = new Stand()) {
      Meter meter = new Meter(stand.workspace, clients, rooms);
      List<SideBySide> all = new ArrayList<>();
      for (String name : (names.isEmpty() ? SERVERS : names).split(",", -1)) {
        all.add(new SideBySide(stand, name, meter));
      }
      while (!all.stream().allMatch(SideBySide::isSettled)) {
        for (SideBySide each : all) {
          each.tryNextRate(firstRate);
        }
      }
      for (int i = 0; i < LOW_RATE_READINGS; i++) {
        for (SideBySide each : all) {
          each.lowRateP50sMs.add(meter.read(each.server, LOW_RATE).p50Ms());
        }
      }
      print(all, perRoom);
    }
  }

  static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  private boolean isSettled() {
    return failed <= Math.max(held + 1, held * PRECISION);
  }

  /** A rate gets a second try, since one stall of the machine or a cold JVM can fail the first. */
  private void tryNextRate(int firstRate) throws IOException, InterruptedException {
    if (isSettled()) {
      return;
    }
    int rate = nextRate(firstRate);
    for (int attempt = 0; attempt < 2; attempt++) {
      if (holds(rate)) {
        held = rate;
        return;
      }
    }
    failed = rate;
  }

  private int nextRate(int firstRate) {
    if (failed == Integer.MAX_VALUE) {
      return Math.max(firstRate, held * STRIDE);
    }
    double floor = Math.max(held, failed / (STRIDE * STRIDE));
    return Math.max(held + 1, (int) Math.sqrt(floor * failed));
  }

  /** A server that crashes or refuses clients has not held the rate, and is started anew. */
  private boolean holds(int rate) throws IOException, InterruptedException {
    Meter.Reading reading;
    try {
      reading = meter.read(server, rate);
    } catch (IOException failure) {
      breakdowns.add("%s at %,d: %s".formatted(server.name(), rate, failure.getMessage()));
      server.process().kill();
      server = stand.start(server.name());
      return false;
    }
    System.err.printf("%s at %,d: %s%n", server.name(), rate, reading);
    boolean holds = reading.complete() && reading.p99Ms() <= MAX_P99_MS;
    heldP99Ms = holds ? reading.p99Ms() : heldP99Ms;
    return holds;
  }

  private static void print(List<SideBySide> all, int perRoom) {
    SideBySide first = all.get(0);
    System.out.printf(
        "%-22s %10s %12s %8s %7s %14s %8s%n",
        "server",
        "messages/s",
        "deliveries/s",
        "vs first",
        "p99 ms",
        "p50 ms at " + LOW_RATE + "/s",
        "vs first");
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
    all.forEach(each -> each.breakdowns.forEach(System.out::println));
  }
}
