/** Runs all variants of a scenario, or a suite of scenarios. */
@NullMarked
package dev.fanoutbench.experiments.compare;

import org.jspecify.annotations.NullMarked;
