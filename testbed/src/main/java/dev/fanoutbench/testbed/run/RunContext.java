package dev.fanoutbench.testbed.run;

import dev.fanoutbench.checker.plan.Schedule;

/** What every part of a run goes by, whatever its workload. */
public record RunContext(Schedule schedule, RunClock clock, RunDiagnostics diagnostics) {}
