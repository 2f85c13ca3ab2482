package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.testbed.fleet.ProgramBuild;

/**
 * The parameters of one run.
 *
 * @param build the build that provides the nodes, unless the variant has a target
 * @param repeat the number of this repeat, from 1
 * @param folder the name of the run's folder inside the result folder
 */
public record RunRequest(
    Variant variant,
    ProgramBuild build,
    int repeat,
    long seed,
    String folder,
    NodeWatcher watcher) {}
