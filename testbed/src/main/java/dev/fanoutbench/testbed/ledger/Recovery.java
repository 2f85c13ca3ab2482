package dev.fanoutbench.testbed.ledger;

import dev.fanoutbench.reports.result.FaultRecord;
import dev.fanoutbench.reports.result.Latency;

/** How the clients came out of one fault. */
final class Recovery {
  private final Incident fault;
  private long recoveredNanos;
  private long silenceNanos;

  Recovery(Incident fault) {
    this.fault = fault;
    this.recoveredNanos = fault.fromNanos();
  }

  /** A fault answers for every delay that overlaps it, or whose cause may lie in it. */
  void consider(Testimony.Delay delay) {
    if (delay.toNanos() > fault.fromNanos()
        && delay.wellUntilNanos() <= fault.toNanos() + Delays.ON_TIME_NANOS) {
      recoveredNanos = Math.max(recoveredNanos, delay.toNanos());
      silenceNanos = Math.max(silenceNanos, delay.longestSilenceNanos());
    }
  }

  FaultRecord record() {
    return new FaultRecord(
        fault.description(),
        Latency.millis(fault.fromNanos()),
        Latency.millis(fault.toNanos()),
        recoveredNanos == Testimony.NEVER
            ? null
            : Latency.millis(recoveredNanos - fault.fromNanos()),
        Latency.millis(silenceNanos));
  }
}
