/** Runs scenarios from Java, and asserts on their results. Start at {@link FanoutBench}. */
@NullMarked
package dev.fanoutbench.experiments.api;

import org.jspecify.annotations.NullMarked;
