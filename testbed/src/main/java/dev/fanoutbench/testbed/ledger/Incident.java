package dev.fanoutbench.testbed.ledger;

import java.util.Optional;

/**
 * A fault that happened.
 *
 * @param dataRisk present if Redis may have lost writes by it
 */
public record Incident(
    String description, long fromNanos, long toNanos, Optional<DataRisk> dataRisk) {
  /** The streams on either side of the fault, which tell what it took from what trimming did. */
  public record DataRisk(Census before, Census after) {}
}
