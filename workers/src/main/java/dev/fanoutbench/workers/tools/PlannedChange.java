package dev.fanoutbench.workers.tools;

/**
 * A change to a stream that has been planned but not yet applied.
 *
 * @param entries the number of entries that it will affect
 * @param action applies the change, and returns the number of entries affected
 */
public record PlannedChange(String plan, long entries, java.util.function.LongSupplier action) {}
