package dev.fanoutbench.chaos.fault;

import java.time.Duration;

/** A fault, and its time after warm-up. */
public record Cue(String place, String name, Duration at, Fault fault) {}
