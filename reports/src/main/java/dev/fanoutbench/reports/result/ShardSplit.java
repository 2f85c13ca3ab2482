package dev.fanoutbench.reports.result;

/**
 * How the load of a run was split over shards.
 *
 * @param timedShare the share of the deliveries owed after warm-up whose latency is measured
 */
public record ShardSplit(int count, double timedShare) {}
