package dev.fanoutbench.impl.strategy.stream;

import dev.fanoutbench.impl.core.ReplayLog;
import dev.fanoutbench.impl.core.RoomSubscription;

/** A subscription to a room whose clients can resume from its stream. */
public record ResumableSubscription(ReplayLog replayLog, Runnable onClose)
    implements RoomSubscription {
  @Override
  public void close() {
    onClose.run();
  }
}
