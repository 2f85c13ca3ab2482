package dev.fanoutbench.checker.delivery;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.DelayLog;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import java.util.List;

/** Measures how long the clients took to recover from one fault. */
final class FaultRecovery {
  private final FaultEvent fault;

  /** When the first fault after the end of this one began; NEVER if none did. */
  private final long nextFaultNanos;

  private long recoveredNanos;
  private long silenceNanos;

  FaultRecovery(FaultEvent fault, List<FaultEvent> all) {
    this.nextFaultNanos =
        all.stream()
            .mapToLong(FaultEvent::fromNanos)
            .filter(from -> from > fault.toNanos())
            .min()
            .orElse(ClientHistory.NEVER);
    this.fault = fault;
    this.recoveredNanos = fault.fromNanos();
  }

  /**
   * Attributes a delay to the fault if the two overlap, or the delay's cause may lie in it.
   *
   * @param firstDueNanos when the first message that the delay can concern was due
   */
  void consider(ClientHistory.Delay delay, long firstDueNanos) {
    // In a quiet room the last message on time may be old, and a later fault explains more.
    if (firstDueNanos - DelayLog.QUIET_NANOS > fault.toNanos()
        && firstDueNanos - nextFaultNanos >= -DelayLog.ON_TIME_NANOS) {
      return;
    }
    if (delay.toNanos() > fault.fromNanos()
        && delay.onTimeUntilNanos() <= fault.toNanos() + DelayLog.ON_TIME_NANOS) {
      recoveredNanos = Math.max(recoveredNanos, delay.toNanos());
      silenceNanos = Math.max(silenceNanos, delay.longestSilenceNanos());
    }
  }

  FaultRecord record() {
    return new FaultRecord(
        fault.description(),
        LatencyPercentiles.millis(fault.fromNanos()),
        LatencyPercentiles.millis(fault.toNanos()),
        recoveredNanos == ClientHistory.NEVER
            ? null
            : LatencyPercentiles.millis(recoveredNanos - fault.fromNanos()),
        LatencyPercentiles.millis(silenceNanos));
  }
}
