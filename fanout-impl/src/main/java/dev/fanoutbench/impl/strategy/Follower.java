package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.Frame;
import dev.fanoutbench.impl.node.GapReason;
import dev.fanoutbench.impl.node.Inlet;
import dev.fanoutbench.impl.node.Metrics;
import dev.fanoutbench.impl.redis.Pipeline;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.impl.support.Threads;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The node's position in one room's stream. It moves only over entries known to follow it directly,
 * or else with a gap. Thread-safe.
 */
final class Follower {
  private final Inlet room;
  private final String key;
  private final Gauge lag;
  private volatile @Nullable String position;
  private volatile long ordinal;

  Follower(Inlet room, Metrics metrics) {
    this.room = room;
    this.key = Keys.room(room.name());
    this.lag = new Gauge(metrics.lagEntries);
  }

  String key() {
    return key;
  }

  /** The last entry delivered. Unknown until the first {@link #verify}. */
  @Nullable String position() {
    return position;
  }

  /** Finds a position, or makes sure that the one held still exists. Throws if Redis fails. */
  void verify(Session session) {
    String from = position;
    if (from == null) {
      StreamInfo info = StreamInfo.ensure(session, key);
      synchronized (this) {
        position = info.lastId();
        ordinal = info.lastOrdinal();
        room.live(position);
      }
      return;
    }
    if (!Entries.startsAt(session.call(Entries.range(key, from, 0)).list(), from)) {
      restart(from, StreamInfo.ensure(session, key));
    }
    room.live(position);
  }

  /** Delivers the entries that directly follow {@code from}, less those delivered meanwhile. */
  synchronized void advance(String from, List<Frame> frames) {
    int delivered = from.equals(position) ? 0 : indexAfterPosition(frames);
    if (delivered < frames.size()) {
      room.deliver(frames.subList(delivered, frames.size()));
      position = frames.get(frames.size() - 1).id();
      ordinal = ordinal + frames.size() - delivered;
    }
  }

  /** Samples the lag, and raises the alarm if the stream cannot be holding the position. */
  void audit(Pipeline pipeline, Runnable alarm) {
    String from = position;
    if (from != null) {
      Threads.then(
          pipeline.submit(StreamInfo.command(key)),
          reply -> {
            if (reply.succeeded() ? !spans(StreamInfo.of(reply), from) : reply.isError("")) {
              alarm.run();
            }
          });
    }
  }

  void close() {
    lag.close();
  }

  private boolean spans(@Nullable StreamInfo info, String id) {
    lag.set(info == null ? 0 : Math.max(0, info.lastOrdinal() - ordinal));
    return info != null
        && !EntryId.isAfter(info.firstId(), id)
        && !EntryId.isAfter(id, info.lastId());
  }

  private int indexAfterPosition(List<Frame> frames) {
    int index = 0;
    while (index < frames.size() && !Objects.equals(frames.get(index).id(), position)) {
      index++;
    }
    return index + 1;
  }

  private synchronized void restart(String from, StreamInfo info) {
    if (!from.equals(position)) {
      return;
    }
    GapReason reason = info.firstOrdinal() > ordinal ? info.whyMissing(from) : GapReason.RESET;
    // Retention by age can take the very last entry delivered, and nothing else, from a quiet room.
    boolean nothingMissed = reason == GapReason.TRIMMED && info.firstOrdinal() == ordinal + 1;
    room.deliver(nothingMissed ? List.of(info.first()) : List.of(Frame.gap(reason), info.first()));
    position = info.firstId();
    ordinal = info.firstOrdinal();
  }
}
