package dev.fanoutbench.reports.result;

import dev.fanoutbench.checker.result.LatencyPercentiles;

/**
 * How well the harness itself kept up.
 *
 * @param scheduleLagMs how late messages were handed to a publisher
 * @param busyShare the CPU time of the harness's busiest thread, as a share of the run
 */
public record GeneratorHealth(LatencyPercentiles scheduleLagMs, double busyShare) {}
