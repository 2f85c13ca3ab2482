package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.testbed.fleet.ProgramBuild;

/**
 * One run that is to be made.
 *
 * @param build whose nodes play it, unless the variant has a target
 * @param repeat from 1
 * @param folder its folder's name within the result's
 */
public record RunRequest(
    Variant variant, ProgramBuild build, int repeat, long seed, String folder) {}
