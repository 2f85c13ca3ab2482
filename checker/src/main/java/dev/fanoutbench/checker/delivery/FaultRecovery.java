package dev.fanoutbench.checker.delivery;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.DelayLog;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.LatencyPercentiles;

/** Measures how long the clients took to recover from one fault. */
final class FaultRecovery {
  private final FaultEvent fault;
  private long recoveredNanos;
  private long silenceNanos;

  FaultRecovery(FaultEvent fault) {
    this.fault = fault;
    this.recoveredNanos = fault.fromNanos();
  }

  /** Attributes a delay to the fault if the two overlap, or the delay's cause may lie in it. */
  void consider(ClientHistory.Delay delay) {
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
