package dev.fanoutbench.testbed.ledger;

/**
 * A fault that happened.
 *
 * @param endangersData whether Redis may have lost writes by it
 */
public record Incident(String description, long fromNanos, long toNanos, boolean endangersData) {}
