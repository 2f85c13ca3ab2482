package dev.fanoutbench.checker.plan;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Who is in which room, and when. A <i>subscription</i> is one stay of one client in one room. The
 * same population and seed give the same subscriptions in every process. Immutable.
 */
public final class Subscriptions {
  /** The join time of a subscription that is made during set-up. */
  public static final long FROM_SET_UP = Long.MIN_VALUE;

  /** The leave time of a subscription that lasts to the end of the run. */
  public static final long TO_THE_END = Long.MAX_VALUE;

  /** How often a move draws a room by its size, before it takes any room that is free. */
  private static final int MAX_DRAWS = 20;

  /**
   * One planned stay. The client joins and leaves no earlier than these times on the run's clock.
   */
  public record Subscription(int room, long joinNanos, long leaveNanos) {}

  private final Population population;
  private final long lengthNanos;
  private final long seed;
  private final int[] sizes;

  /** The number of first subscriptions in the rooms up to each. */
  private final int[] membersUpTo;

  /**
   * The rooms of all first subscriptions. Client {@code i} takes every {@code clients}-th from i.
   */
  private final int[] firstRooms;

  private Subscriptions(Population population, long lengthNanos, long seed) {
    this.population = population;
    this.lengthNanos = lengthNanos;
    this.seed = seed;
    this.sizes = RoomSizes.of(population);
    this.membersUpTo = sizes.clone();
    Arrays.parallelPrefix(membersUpTo, Integer::sum);
    this.firstRooms = isRoundRobin() ? new int[0] : layOut(sizes, seed);
  }

  public static Subscriptions of(Population population, long lengthNanos, long seed) {
    return new Subscriptions(population, lengthNanos, seed);
  }

  /**
   * Returns the subscriptions in which client {@code i} is in room {@code i % rooms} throughout.
   */
  public static Subscriptions roundRobin(int clients, int rooms) {
    return of(Population.even(clients, rooms), 0, 0);
  }

  public Population population() {
    return population;
  }

  public int clients() {
    return population.clients();
  }

  /** Returns a room's number of members before anybody has moved. */
  public int sizeOf(int room) {
    return sizes[room];
  }

  /** Whether client {@code i} starts in room {@code i % rooms} alone. */
  public boolean isRoundRobin() {
    return population.roomsPerClient() == 1 && population.sizeSkew() == 0;
  }

  /** Returns the rooms in which a client starts. */
  public IntStream firstRoomsOf(int client) {
    return isRoundRobin()
        ? IntStream.of(client % population.rooms())
        : IntStream.range(0, population.roomsPerClient())
            .map(slot -> firstRooms[slot * clients() + client])
            .sorted();
  }

  /** Returns a number that counts up within each room, to spread its clients over the nodes. */
  public int placeOf(int client) {
    return isRoundRobin() ? client / population.rooms() + client % population.rooms() : client;
  }

  /** Returns a client's subscriptions, in the order of their joins. */
  public List<Subscription> of(int client) {
    long startNanos = population.joinAt().map(Duration::toNanos).orElse(FROM_SET_UP);
    List<Subscription> all = new ArrayList<>();
    firstRoomsOf(client).forEach(room -> all.add(new Subscription(room, startNanos, TO_THE_END)));
    if (population.stay().isPresent()) {
      addMoves(
          all,
          Math.max(0, startNanos),
          new SplittableRandom(new SplittableRandom(seed + client).nextLong() ^ seed));
    }
    return all;
  }

  /** Returns a hash that is equal for equal subscriptions, in any process. */
  public int fingerprint() {
    return Objects.hash(Arrays.hashCode(firstRooms), Arrays.hashCode(sizes), of(0).toString());
  }

  /**
   * Lists each room once for each member, in a random order of rooms. Consecutive places go to
   * consecutive clients, so no client gets a room twice.
   */
  private static int[] layOut(int[] sizes, long seed) {
    List<Integer> rooms = new ArrayList<>(IntStream.range(0, sizes.length).boxed().toList());
    Collections.shuffle(rooms, new Random(seed));
    return rooms.stream()
        .flatMapToInt(room -> IntStream.range(0, sizes[room]).map(member -> room))
        .toArray();
  }

  /** Adds moves as a Poisson process, which gives each stay an exponential length. */
  private void addMoves(List<Subscription> all, long fromNanos, SplittableRandom random) {
    int[] current = IntStream.range(0, all.size()).toArray();
    Set<Integer> rooms = new HashSet<>(all.stream().map(Subscription::room).toList());
    double meanNanos = (double) population.stay().orElseThrow().toNanos() / current.length;
    long nanos = fromNanos;
    while ((nanos += 1 + Math.round(meanNanos * random.nextExponential())) < lengthNanos) {
      int slot = random.nextInt(current.length);
      Subscription left = all.get(current[slot]);
      int room = drawRoom(rooms, random);
      all.set(current[slot], new Subscription(left.room, left.joinNanos, nanos));
      rooms.remove(left.room);
      rooms.add(room);
      current[slot] = all.size();
      all.add(new Subscription(room, nanos, TO_THE_END));
    }
  }

  /** Draws a room that the client is not in, by size, so that large rooms stay large. */
  private int drawRoom(Set<Integer> taken, SplittableRandom random) {
    int members = membersUpTo[membersUpTo.length - 1];
    for (int draw = 0; draw < MAX_DRAWS && members >= sizes.length; draw++) {
      int member = random.nextInt(members);
      int room = BinarySearch.first(sizes.length, each -> membersUpTo[each] > member);
      if (!taken.contains(room)) {
        return room;
      }
    }
    int room = random.nextInt(sizes.length);
    while (taken.contains(room)) {
      room = (room + 1) % sizes.length;
    }
    return room;
  }
}
