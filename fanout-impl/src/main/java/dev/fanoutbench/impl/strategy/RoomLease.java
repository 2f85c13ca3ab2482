package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.stream.EntryId;
import java.time.Duration;

/**
 * An expiring key that tells every node's {@link StreamSweeper} that an idle room has clients. A
 * room whose last entry is recent needs no lease. Belongs to the thread that polls the room.
 */
public final class RoomLease {
  /** The shortest lease. It lasts several polls, so that the key survives a late one. */
  private static final Duration MIN_LENGTH = ReadOptions.POLL_INTERVAL.multipliedBy(3);

  private static final int RENEWALS_PER_LENGTH = 3;

  private final String room;
  private final CommandPipeline pipeline;
  private final boolean messagesExpire;
  private final long lengthMillis;
  private final long intervalMillis;
  private String lastPosition = EntryId.ZERO;
  private long dueNanos;

  public RoomLease(String room, CommandPipeline pipeline, StreamCleanupPolicy cleanup) {
    this.room = room;
    this.pipeline = pipeline;
    this.messagesExpire = cleanup.expire().isPresent();
    this.lengthMillis = Math.max(MIN_LENGTH.toMillis(), cleanup.shortestLifetime().toMillis());
    this.intervalMillis = cleanup.shortestLifetime().toMillis() / RENEWALS_PER_LENGTH;
  }

  /**
   * Renews the lease if that is due. Called about once a second. Never blocks.
   *
   * @param isEmpty whether the entry at the position holds no message
   */
  public void renewIfDue(String position, boolean isEmpty) {
    if (!position.equals(lastPosition)) {
      lastPosition = position;
      long ageMillis = System.currentTimeMillis() - EntryId.millis(position);
      renewIn(intervalMillis - Math.max(0, Math.min(intervalMillis, ageMillis)));
    }
    if ((isEmpty || messagesExpire) && System.nanoTime() - dueNanos >= 0) {
      renewIn(intervalMillis);
      String key = RoomKeys.lease(room);
      // If renewals keep failing and the stream is removed, the room's clients get a gap.
      var unused = pipeline.submit(Command.on(key, "SET", key, 1, "PX", lengthMillis));
    }
  }

  private void renewIn(long millis) {
    dueNanos = System.nanoTime() + Duration.ofMillis(millis).toNanos();
  }
}
