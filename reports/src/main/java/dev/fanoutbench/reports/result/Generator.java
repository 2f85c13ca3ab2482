package dev.fanoutbench.reports.result;

/**
 * How well the harness itself kept up.
 *
 * @param scheduleLagMs how late messages were handed to a publisher
 * @param busyShare the CPU time of the harness's busiest thread, as a share of the run
 */
public record Generator(Latency scheduleLagMs, double busyShare) {}
