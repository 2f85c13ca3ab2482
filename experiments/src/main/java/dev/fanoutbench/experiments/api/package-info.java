/** Plays scenarios from Java, and asserts on what they measured. Start at {@link FanoutBench}. */
@NullMarked
package dev.fanoutbench.experiments.api;

import org.jspecify.annotations.NullMarked;
