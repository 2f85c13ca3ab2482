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

  /** Creates an assignment, deterministically. Client {@code i} is in room {@code i % rooms}. */
  public static ShardAssignment of(Schedule schedule, int clients, int shards, long seed) {
    int[] ofClient = assignClients(schedule.rooms(), clients, shards, new Random(seed));
    return new ShardAssignment(shards, ofClient, assignTracks(schedule, ofClient, shards));
  }

  public int shardOfClient(int client) {
    return shards == 1 ? 0 : ofClient[client];
  }

  public int shardOfTrack(int track) {
    return shards == 1 ? 0 : ofTrack[track];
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
  private static int[] assignTracks(Schedule schedule, int[] ofClient, int shards) {
    int[] ofTrack = new int[schedule.tracks()];
    long[] messages = new long[shards];
    for (int room = 0; room < schedule.rooms(); room++) {
      BitSet present = new BitSet(shards);
      for (int client = room; client < ofClient.length; client += schedule.rooms()) {
        present.set(ofClient[client]);
      }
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
