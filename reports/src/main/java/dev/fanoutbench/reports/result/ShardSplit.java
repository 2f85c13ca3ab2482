package dev.fanoutbench.reports.result;

/**
 * How the load of a run was split.
 *
 * @param timedShare of the deliveries owed after warm-up, those that latency covers
 */
public record ShardSplit(int count, double timedShare) {}
