package dev.fanoutbench.testbed.load;

import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.ledger.Schedule;

/** What every part of a run goes by, whatever its workload. */
public record Course(Schedule schedule, RunClock clock, Remarks remarks) {}
