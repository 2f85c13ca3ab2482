package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.scenario.Variant;

/**
 * One run that is to be made.
 *
 * @param repeat from 1
 * @param folder its folder's name within the result's
 */
public record Trial(Variant variant, int repeat, long seed, String folder) {}
