package dev.fanoutbench.experiments.plan;

import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;

/**
 * Scales a load down. Clients, rooms and rate shrink together, so that a room keeps its size and
 * its rate. Where there are too few rooms for that, the rooms get smaller. Very quiet rooms get
 * busier.
 */
final class Scaling {
  // What two cores can play beside two nodes and Redis, through a deploy.
  private static final int MAX_CLIENTS = 4000;
  private static final int MAX_ROOMS = 4000;
  private static final int MAX_SUBSCRIPTIONS = 16_000;
  private static final double MAX_RATE = 2000;
  private static final double MAX_DELIVERIES_PER_SECOND = 20_000;
  private static final double MAX_PUBLISHED_BYTES_PER_SECOND = 4 << 20;
  private static final double MAX_DELIVERED_BYTES_PER_SECOND = 32 << 20;

  /** One node, with no fault, gets this many times those rates in a trial of its capacity. */
  private static final double TRIAL_FACTOR = 2;

  // With fewer clients or messages, a fault could pass without any to hit.
  private static final int MIN_CLIENTS = 8;
  private static final double MIN_RATE = 20;
  private static final double MIN_FAILOVER_RATE = 100;

  /** From this rate on, what messages cost Redis stands out from what it does when idle. */
  private static final double CLEAR_RATE = 200;

  /** The larger size is this many times the smaller. */
  private static final int SIZE_RATIO = 4;

  private static final double STEP = 0.8;

  private Scaling() {}

  /** Returns the two sizes to run, smallest first. {@code share} sets the larger one. */
  static List<Load> sizesOf(Load full, OptionalDouble share) {
    Load large = share.isPresent() ? scaled(full, share.getAsDouble()) : largestPlayable(full);
    large = large.withRate(Math.max(large.rate, Math.min(MIN_RATE, highestRate(large))));
    Load small = scaled(large, 1.0 / SIZE_RATIO).withRate(large.rate / SIZE_RATIO);
    return List.of(small, large);
  }

  /** Returns the load at the rate that comes nearest to putting the whole product on one node. */
  static Load trialOf(Load large, Load full) {
    double wanted = large.rate * NodeModel.work(full, 1) / NodeModel.work(large, 1);
    return large.withRate(
        Math.max(large.rate, Math.min(wanted, TRIAL_FACTOR * highestRate(large))));
  }

  /** Returns the load at a rate that is sure to put messages into the replica's lag. */
  static Load failoverOf(Load small) {
    return small.withRate(Math.max(small.rate, Math.min(MIN_FAILOVER_RATE, highestRate(small))));
  }

  private static Load largestPlayable(Load full) {
    double share =
        DoubleStream.of(
                1,
                (double) MAX_CLIENTS / full.clients,
                (double) MAX_ROOMS / full.rooms,
                MAX_SUBSCRIPTIONS / full.subscriptions())
            .min()
            .orElseThrow();
    Load load = scaled(full, share);
    // Once the rooms cannot be fewer, a lower rate keeps more of the shape than empty rooms would.
    while (load.rate > highestRate(load) && load.rooms > load.roomsPerClient) {
      share *= STEP;
      load = scaled(full, share);
    }
    while (highestRate(load) < Math.max(MIN_RATE, Math.min(load.rate, CLEAR_RATE))
        && load.clients > MIN_CLIENTS) {
      share *= STEP;
      load = scaled(full, share);
    }
    double rate = Math.max(load.rate, Math.min(full.rate, CLEAR_RATE));
    return load.withRate(Math.min(rate, highestRate(load)));
  }

  private static Load scaled(Load load, double share) {
    int rooms = (int) Math.max(load.roomsPerClient, Math.round(load.rooms * share));
    int clients = (int) Math.max(MIN_CLIENTS, Math.round(load.clients * share));
    return load.with(clients, rooms, load.rate * rooms / load.rooms);
  }

  private static double highestRate(Load load) {
    double deliveries =
        Math.min(MAX_DELIVERIES_PER_SECOND, MAX_DELIVERED_BYTES_PER_SECOND / load.payload);
    return Math.min(
        Math.min(MAX_RATE, MAX_PUBLISHED_BYTES_PER_SECOND / load.payload),
        deliveries * load.rate / load.deliveriesPerSecond());
  }
}
