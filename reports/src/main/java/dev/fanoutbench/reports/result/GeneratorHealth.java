package dev.fanoutbench.reports.result;

import dev.fanoutbench.checker.result.LatencyPercentiles;

/**
 * How well the load generator kept up with its schedule.
 *
 * @param scheduleLagMs how long after their scheduled time messages were passed to a publisher
 * @param busyShare the CPU time of the harness's busiest thread, as a share of the run
 */
public record GeneratorHealth(LatencyPercentiles scheduleLagMs, double busyShare) {}
