package dev.fanoutbench.checker.plan;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Divides a population's first subscriptions among its rooms. */
public final class RoomSizes {
  private static final int SEARCH_STEPS = 100;

  private RoomSizes() {}

  /**
   * Returns each room's number of members: at most every client and, if there are enough
   * subscriptions, at least one. Sizes never grow from one room to the next.
   */
  public static int[] of(Population population) {
    long total = (long) population.clients() * population.roomsPerClient();
    int[] sizes = new int[population.rooms()];
    if (total <= sizes.length) {
      Arrays.fill(sizes, 0, (int) total, 1);
      return sizes;
    }
    double[] weights = new double[sizes.length];
    Arrays.setAll(weights, room -> Math.pow(room + 1, -population.sizeSkew()));
    // The search is for the logarithm of the largest scale whose sizes are not too many.
    double low = 0;
    double high = Math.log(2.0 * population.clients() / weights[weights.length - 1]);
    for (int step = 0; step < SEARCH_STEPS; step++) {
      double middle = (low + high) / 2;
      if (fill(sizes, weights, Math.exp(middle), population.clients()) <= total) {
        low = middle;
      } else {
        high = middle;
      }
    }
    long missing = total - fill(sizes, weights, Math.exp(low), population.clients());
    for (int room = 0; missing > 0; room = (room + 1) % sizes.length) {
      if (sizes[room] < population.clients()) {
        sizes[room]++;
        missing--;
      }
    }
    return sizes;
  }

  private static long fill(int[] sizes, double[] weights, double scale, int clients) {
    Arrays.setAll(sizes, room -> (int) Math.max(1, Math.min(clients, scale * weights[room])));
    return IntStream.of(sizes).asLongStream().sum();
  }
}
