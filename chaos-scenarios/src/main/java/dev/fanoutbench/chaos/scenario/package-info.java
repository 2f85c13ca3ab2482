/** Reads a scenario, and expands its lists into variants. */
@NullMarked
package dev.fanoutbench.chaos.scenario;

import org.jspecify.annotations.NullMarked;
