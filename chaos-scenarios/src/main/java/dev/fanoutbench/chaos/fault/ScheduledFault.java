package dev.fanoutbench.chaos.fault;

import java.time.Duration;

/** A fault and its start time, counted from the end of warm-up. */
public record ScheduledFault(String place, String name, Duration at, Fault fault) {}
