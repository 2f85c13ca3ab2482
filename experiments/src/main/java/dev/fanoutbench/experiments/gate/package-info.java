/** Compares a candidate with a baseline, in live runs or from saved results. */
@NullMarked
package dev.fanoutbench.experiments.gate;

import org.jspecify.annotations.NullMarked;
