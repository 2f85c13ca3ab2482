package dev.fanoutbench.workers.tools;

/**
 * Something that would change a stream's state, and has not been done yet.
 *
 * @param entries how many it concerns
 * @param action returns how many it did concern
 */
public record PlannedChange(String plan, long entries, java.util.function.LongSupplier action) {}
