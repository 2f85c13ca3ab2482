package dev.fanoutbench.checker.plan;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Assigns clients and tracks to shards. The schedule does not depend on the assignment. A delivery
 * is <i>timed</i> only if its client and its track are on the same shard, and so on the same clock.
 */
public final class ShardAssignment {
  /** The assignment of an unsharded run. */
  public static final ShardAssignment UNSHARDED = new ShardAssignment(1, new int[0], new int[0]);

  /** The clients and tracks of one shard. */
  public record Slice(ShardAssignment assignment, int shard) {
    public static final Slice ALL = new Slice(UNSHARDED, 0);

    public boolean hasClient(int client) {
      return assignment.shardOfClient(client) == shard;
    }

    public boolean publishes(int track) {
      return assignment.shardOfTrack(track) == shard;
    }
  }

  private final int shards;
  private final int[] ofClient;
  private final int[] ofTrack;

  private ShardAssignment(int shards, int[] ofClient, int[] ofTrack) {
    this.shards = shards;
    this.ofClient = ofClient;
    this.ofTrack = ofTrack;
  }

  /** Creates an assignment, deterministically. */
  public static ShardAssignment of(
      Schedule schedule, Subscriptions subscriptions, int shards, long seed) {
    if (shards == 1) {
      return UNSHARDED;
    }
    // Unless clients take the rooms in turn, a room's members have consecutive numbers.
    int stride = subscriptions.isRoundRobin() ? schedule.rooms() : 1;
    int[] ofClient = assignClients(stride, subscriptions.clients(), shards, new Random(seed));
    return new ShardAssignment(
        shards, ofClient, assignTracks(schedule, subscriptions, ofClient, shards));
  }

  public int shardOfClient(int client) {
    return shards == 1 ? 0 : ofClient[client];
  }

  public int shardOfTrack(int track) {
    return shards == 1 ? 0 : ofTrack[track];
  }

  public boolean isSharded() {
    return shards > 1;
  }

  /** Returns a hash that is equal for equal assignments, in any process. */
  public int fingerprint() {
    return Arrays.deepHashCode(new int[][] {ofClient, ofTrack});
  }

  public boolean isTimed(int client, int track) {
    return shardOfClient(client) == shardOfTrack(track);
  }

  /**
   * Assigns clients room by room, in shuffled rounds. Clients are also spread over the nodes
   * round-robin, so in a fixed order all the timed clients of a room could be on one node.
   */
  private static int[] assignClients(int rooms, int clients, int shards, Random random) {
    List<Integer> round = IntStream.range(0, shards).boxed().collect(toCollection(ArrayList::new));
    int[] ofClient = new int[clients];
    int assigned = 0;
    for (int room = 0; room < rooms; room++) {
      for (int client = room; client < clients; client += rooms) {
        if (assigned % shards == 0) {
          Collections.shuffle(round, random);
        }
        ofClient[client] = round.get(assigned++ % shards);
      }
    }
    return ofClient;
  }

  /** Assigns each track to the least loaded of the shards that have a client in its room. */
  private static int[] assignTracks(
      Schedule schedule, Subscriptions subscriptions, int[] ofClient, int shards) {
    List<BitSet> shardsIn = Stream.generate(BitSet::new).limit(schedule.rooms()).toList();
    for (int client = 0; client < ofClient.length; client++) {
      int shard = ofClient[client];
      subscriptions.firstRoomsOf(client).forEach(room -> shardsIn.get(room).set(shard));
    }
    int[] ofTrack = new int[schedule.tracks()];
    long[] messages = new long[shards];
    for (int room = 0; room < schedule.rooms(); room++) {
      BitSet present = shardsIn.get(room);
      if (present.isEmpty()) {
        present.set(0, shards);
      }
      for (int publisher = 0; publisher < schedule.publishers(); publisher++) {
        int track = schedule.track(room, publisher);
        ofTrack[track] =
            present.stream().boxed().min(comparingLong(shard -> messages[shard])).orElseThrow();
        messages[ofTrack[track]] += schedule.messagesIn(track);
      }
    }
    return ofTrack;
  }
}
