package dev.fanoutbench.testbed.run;

import dev.fanoutbench.checker.plan.Schedule;

/** The schedule, clock and diagnostics that all parts of a run share, whatever its workload. */
public record RunContext(Schedule schedule, RunClock clock, RunWarnings diagnostics) {}
