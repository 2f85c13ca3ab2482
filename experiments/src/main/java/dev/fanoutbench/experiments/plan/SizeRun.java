package dev.fanoutbench.experiments.plan;

import dev.fanoutbench.reports.result.RunResult;
import java.util.Map;
import java.util.Optional;

/**
 * One design's run at one size.
 *
 * @param phases empty for a run with a failover
 */
record SizeRun(Load load, RunResult run, Map<Cause, Phase> phases) {
  Optional<Phase> phase(Cause cause) {
    return Optional.ofNullable(phases.get(cause));
  }

  Phase calm() {
    return phase(Cause.NO_FAULT).orElseThrow();
  }
}
