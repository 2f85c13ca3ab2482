package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * An expiring key that tells every node's {@link StreamSweeper} that an idle room has clients. A
 * room whose last entry is recent needs no lease. Belongs to the thread that polls the room.
 *
 * <p>A node with many rooms takes longer leases, so that it renews no more of them. Each length has
 * its own key, or a node with few rooms would shorten the lease of a node with many.
 */
public final class RoomLease {
  /** The shortest lease. It lasts several polls, so that the key survives a late one. */
  private static final Duration MIN_LENGTH = ReadOptions.POLL_INTERVAL.multipliedBy(3);

  private static final int RENEWALS_PER_LENGTH = 3;
  private static final int MAX_RENEWALS_PER_SECOND = 100;

  /** The number of lengths. Each is four times the one before. */
  private static final int TIERS = 6;

  private final String room;
  private final CommandPipeline pipeline;
  private final boolean messagesExpire;
  private final long lengthMillis;
  private final long intervalMillis;
  private String lastPosition = EntryId.ZERO;
  private long dueNanos;
  private volatile boolean inDoubt;

  public RoomLease(String room, CommandPipeline pipeline, StreamCleanupPolicy cleanup) {
    this.room = room;
    this.pipeline = pipeline;
    this.messagesExpire = cleanup.expire().isPresent();
    this.lengthMillis = Math.max(MIN_LENGTH.toMillis(), cleanup.shortestLifetime().toMillis());
    this.intervalMillis = cleanup.shortestLifetime().toMillis() / RENEWALS_PER_LENGTH;
  }

  /** Returns the keys of a room's leases of every length. */
  static List<String> keys(String room) {
    return IntStream.range(0, TIERS).mapToObj(tier -> RoomKeys.lease(room, tier)).toList();
  }

  /**
   * Renews the lease if that is due. Called about once a second. Never blocks.
   *
   * @param isEmpty whether the entry at the position holds no message
   * @param openRooms the number of rooms on this node
   */
  public void renewIfDue(String position, boolean isEmpty, long openRooms) {
    if (!position.equals(lastPosition)) {
      lastPosition = position;
      long ageMillis = System.currentTimeMillis() - EntryId.millis(position);
      long protectedMillis = intervalMillis - Math.max(0, Math.min(intervalMillis, ageMillis));
      // A long lease saves nothing by starting late.
      renewIn(isEmpty && tierFor(openRooms) > 0 ? 0 : protectedMillis);
    }
    if (inDoubt) {
      inDoubt = false;
      dueNanos =
          Math.min(dueNanos, System.nanoTime() + Duration.ofMillis(intervalMillis).toNanos());
    }
    if ((isEmpty || messagesExpire) && System.nanoTime() - dueNanos >= 0) {
      renew(tierFor(openRooms));
    }
  }

  /** Brings the next renewal forward, as the key may be missing after a failover. Thread-safe. */
  public void mayBeLost() {
    inDoubt = true;
  }

  private int tierFor(long openRooms) {
    int tier = 0;
    while (tier < TIERS - 1
        && openRooms * 1000
            > MAX_RENEWALS_PER_SECOND * scaled(lengthMillis, tier) / RENEWALS_PER_LENGTH) {
      tier++;
    }
    return tier;
  }

  private void renew(int tier) {
    long interval = scaled(intervalMillis, tier);
    // Long leases are renewed at random times, or rooms that opened together would renew together.
    renewIn(tier == 0 ? interval : interval + ThreadLocalRandom.current().nextLong(interval + 1));
    String key = RoomKeys.lease(room, tier);
    // If renewals keep failing and the stream is removed, the room's clients get a gap.
    Threads.then(
        pipeline.submit(Command.on(key, "SET", key, 1, "PX", scaled(lengthMillis, tier))),
        reply -> {
          if (!reply.succeeded()) {
            mayBeLost();
          }
        });
  }

  private void renewIn(long millis) {
    dueNanos = System.nanoTime() + Duration.ofMillis(millis).toNanos();
  }

  private static long scaled(long millis, int tier) {
    return millis << (2 * tier);
  }
}
